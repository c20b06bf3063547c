"""From the names in a tag to the characters that they mean."""

from collections import Counter
from collections.abc import Sequence

from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import MAX_NPCS, check_range
from forumbridge.game.names.ownership import why_absent
from forumbridge.game.names.spelling import numbered
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import RunningPost
from forumbridge.game.tags.faults import nobody_called
from forumbridge.game.tags.fields import Named
from forumbridge.phrases import joined, phrase, quoted
from storage import characters, scenes
from storage.characters import CharacterKind
from storage.names import Usage


def check_count(named: Named) -> None:
    if named.count is not None:
        check_range(named.count, 1, MAX_NPCS, phrase("Number of NPCs"), "count")


def counted_out(post: RunningPost, names: Sequence[Named]) -> list[Named]:
    """Spell out ``Garde x2`` as Garde 1 and Garde 2."""
    spelt = []
    for named in names:
        check_count(named)
        if named.count is None:
            spelt.append(named)
        elif named.bearers and named.bearers.usage in (Usage.NAME, Usage.ALIAS):
            raise refusal(
                "{name} has a sheet: “x{count}” is for NPCs with none.",
                name=named.spelling,
                count=named.count,
            ).about("character_id", fix=named.spelling)
        else:
            members = numbered(named.spelling, named.count)
            spelt += [Named(member, post.roster.find(member)) for member in members]
    return spelt


def is_batch(named: Named) -> bool:
    return named.bearers is not None and named.bearers.usage is Usage.BATCH


def ids_of(post: RunningPost, named: Named) -> tuple[int, ...]:
    """Return who is meant. A batch counts whole, so that no refusal depends on who has fallen."""
    if named.bearers is None:
        raise why_absent(post.roster, named.spelling) or nobody_called(named.spelling)
    if len(named.bearers.ids) > 1 and not is_batch(named):
        error = _which_one(post, named.spelling, named.bearers.ids, "character_id")
        hint = phrase("To settle it for good, give this alias to one of the sheets.")
        raise GameError(error.text + hint, error.field).either(*error.fixes)
    return named.bearers.ids


def _which_one(
    post: RunningPost, spelling: str, ids: Sequence[int], field: str | None
) -> GameError:
    sheets = sorted(characters.several(post.context.db, ids[:5]), key=lambda each: each.archived)
    seen = scenes.mentioned_in(post.context.db, post.topic_id)
    # An NPC's sheet that has not appeared here is not named.
    names = [
        x.name
        for x in sheets
        if x.kind is CharacterKind.PC or x.topic_id is not None or x.id in seen
    ]
    return (
        refusal(
            "{typed} means several characters. Say which: {names}.",
            typed=quoted(spelling),
            names=joined(", ", names if len(names) == len(sheets) else [*names, "…"]),
        )
        .about(field)
        .either(*names[:3])
    )


def check_once_each(post: RunningPost, ids: Sequence[int]) -> None:
    for character_id, times in Counter(ids).items():
        if times > 1:
            name = post.context.character(character_id).name
            raise refusal("{name} is named twice.", name=name)


def everyone(post: RunningPost, names: Sequence[Named], anyone: bool = False) -> list[int]:
    """A player may name only their own characters, or as a target ``anyone``."""
    ids = [id_ for named in counted_out(post, names) for id_ in ids_of(post, named)]
    check_once_each(post, ids)
    if post.author.role is Role.PLAYER and not anyone:
        for character in map(post.context.character, ids):
            if character.owner_id is None or character.owner_id != post.author.account_id:
                raise refusal("{name} is not your character.", name=character.name)
    return ids


def in_batches(post: RunningPost, names: Sequence[Named]) -> list[int]:
    """Return those who are named only as the members of a batch."""
    return everyone(post, [named for named in names if is_batch(named) and named.count is None])


def only_one(post: RunningPost, names: Sequence[Named], anyone: bool = False) -> int:
    ids = everyone(post, names, anyone)
    if len(ids) == 1:
        return ids[0]
    if len(names) == 1:
        raise _which_one(post, names[0].spelling, ids, None)
    raise refusal("This tag is for one character. Write one for each.")
