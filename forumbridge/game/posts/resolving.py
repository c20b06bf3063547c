"""One post is one unit: all of its tags run and get one reply, or none does."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from forumbridge.game.catalogue import catalogue_of
from forumbridge.game.context import CommandContext
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.features import fights, story_time
from forumbridge.game.features.rolls.rolling import RollSkipped
from forumbridge.game.game import Game
from forumbridge.game.limits import MAX_PLAYER_TAGS, MAX_TAGS
from forumbridge.game.names.roster import Roster
from forumbridge.game.posts import deciding, running
from forumbridge.game.posts.finding import Found, find_tags
from forumbridge.game.posts.requests import players_reading
from forumbridge.game.posts.running import WrongTag
from forumbridge.game.replies import reply
from forumbridge.game.results import Result, message_of
from forumbridge.game.tags.authors import Author, Role
from forumbridge.game.tags.definition import RunningPost
from forumbridge.game.tags.lexicon import key_in_lexicon
from forumbridge.language import Text
from forumbridge.message import Message
from forumbridge.phrases import joined
from storage import characters, ledger, rolls, rulebooks
from storage.database import Database, dry_run, memory_database, transaction
from storage.origins import Origin, Source


@dataclass(frozen=True)
class PostRequest:
    post_id: int
    topic_id: int  # 0 for a pasted post whose topic is unknown
    author: Author
    tags: tuple[str, ...]
    first_die: int = 0  # above 0 for tags added to a post that is already resolved
    pasted: bool = False
    key: str = ""  # what its dice are drawn from, where that is not its id


@dataclass(frozen=True)
class Resolution:
    refused: bool
    message: Message
    dice_used: int  # places taken from ``first_die`` on, skipped rolls included
    results: tuple[Result, ...] = ()
    causes: tuple[Text, ...] = ()  # of a refusal, for one who need not mend the tag

    @property
    def is_prose(self) -> bool:
        """Its brackets are tags only during a fight, and the topic has none."""
        return not (self.refused or self.results or self.message.blocks)


class _Refused(Exception):
    def __init__(self, message: Message, causes: Iterable[Text] = ()) -> None:
        self.message, self.causes = message, tuple(causes)


def tags_in(text: str, db: Database | None = None, topic_id: int | None = None) -> tuple[str, ...]:
    """Return the tags as typed, in order. With no ``db``, they are those of a new campaign."""
    return brackets_found(text, db, topic_id).tags


def brackets_found(
    text: str, db: Database | None = None, topic_id: int | None = None, is_trusted: bool = True
) -> Found:
    if "[" not in text:
        return Found((), ())
    if db is None:
        with closing(memory_database()) as blank:
            return find_tags(text, Roster(blank))
    return find_tags(text, Roster(db, topic_id), is_trusted)


def narrator_tags(db: Database, tags: Iterable[str]) -> tuple[str, ...]:
    """Drop bare keywords such as ``[Fiche]``: in a GM's post they are headings."""
    catalogue = catalogue_of(rulebooks.current(db))

    def is_a_heading(tag: str) -> bool:
        opened = catalogue.with_keyword(key_in_lexicon(tag.strip("[] :|"))) if len(tag) < 30 else []
        return any(each.required and not each.may_be_bare for each in opened)

    return tuple(tag for tag in tags if not is_a_heading(tag))


def player_tags(
    db: Database, account_id: int, tags: Sequence[str], topic_id: int | None = None
) -> tuple[str, ...]:
    """Keep the tags that get an answer: those open to players, about this account's characters."""
    roster = Roster(db, topic_id, for_player=True, player_id=account_id)
    return tuple(tag for tag in tags[:MAX_PLAYER_TAGS] if _is_own(roster, account_id, tag))


def _is_own(roster: Roster, account_id: int, tag: str) -> bool:
    found = players_reading(roster, tag)
    if found is None:
        return False
    definition, reading = found
    try:
        if not definition.is_open(rulebooks.current(roster.db), reading):
            return False
    except GameError:
        # It is theirs to mend.
        pass
    own = {character.id for character in characters.owned_by(roster.db, account_id)}
    if named := reading.bearers:
        return all(own.intersection(bearers.ids) for bearers in named)
    # With nobody named: the shop, anyone's free dice, or a check of the player's own character.
    if not definition.grammar.fields:
        return reading.is_whole
    return "dice" in reading.fields_given or ("check" in reading.fields_given and bool(own))


def resolve_post(game: Game, request: PostRequest) -> Resolution:
    source = Source.PASTED if request.pasted else Source.POST
    author = request.author
    origin = Origin(game.now, author.name, source, request.post_id, request.topic_id or None)
    post = RunningPost(
        CommandContext(game, origin),
        author,
        request.topic_id,
        request.key or str(request.post_id),
        rolls.last_number(game.db),
        deciding.decide,
        request.first_die,
    )
    return _resolve(post, request.tags)


def preview_draft(game: Game, text: str, topic_id: int = 0) -> Resolution:
    """Show what the GM's post would do. No die is cast and nothing is stored."""
    found = brackets_found(text, game.db, topic_id)
    tags = narrator_tags(game.db, found.tags)
    context = CommandContext(game, Origin(game.now, "", Source.PAGE, None, topic_id or None))
    with dry_run(game.db):
        gm, last_roll = Author(None, "", Role.GM), rolls.last_number(game.db)
        post = RunningPost(context, gm, topic_id, "draft", last_roll, deciding.decide, draft=True)
        draft = _resolve(post, tags)
    message = draft.message if tags and not draft.is_prose else running.no_tags(game.language)
    return replace(draft, message=running.with_left_aside(message, found.left_aside, game.language))


def roll_on_the_page(context: CommandContext, text: str, topic_id: int = 0) -> tuple[Result, ...]:
    """Make the rolls of these tags, with new dice at each call."""
    context = replace(context, origin=replace(context.origin, topic_id=topic_id or None))
    tags, gm = tags_in(text, context.db, topic_id), Author(None, context.origin.author, Role.GM)
    catalogue, roster = catalogue_of(context.rulebook), Roster(context.db, topic_id)
    read = [x.definition for tag in tags for x in catalogue.candidates(tag, roster)[:1]]
    if not tags or any(each.effect != catalogue.definitions[0].effect for each in read):
        raise refusal("This takes “roll” or “dice” tags.")
    key, last_roll = f"page-{secrets.token_hex(16)}", rolls.last_number(context.db)
    resolution = _resolve(RunningPost(context, gm, topic_id, key, last_roll, deciding.decide), tags)
    skipped = [each.cause for each in resolution.results if isinstance(each, RollSkipped)]
    if resolution.refused or rolls.last_number(context.db) == last_roll:
        raise GameError(joined(" ", resolution.causes or skipped or [resolution.message.plain()]))
    return resolution.results


def _resolve(post: RunningPost, tags: Sequence[str]) -> Resolution:
    first_die = post.next_place
    post.last_earlier_command = ledger.last_command_id(post.context.db)
    try:
        with transaction(post.context.db):
            results = _run_all(post, tags)
            message = reply(results, post.context.game.language, post.context.game.style)
            hint = story_time.hint(post.context, results)
            message = replace(
                message,
                blocks=message.blocks + message_of([hint], post.context.game.language).blocks,
            )
    except _Refused as refused:
        return Resolution(True, refused.message, 0, causes=refused.causes)
    return Resolution(False, message, post.next_place - first_die, tuple(results))


def _run_all(post: RunningPost, tags: Sequence[str]) -> list[Result]:
    language = post.context.game.language
    if len(tags) > MAX_TAGS:
        raise _Refused(running.too_many_tags(language))
    results: list[Result] = []
    wrong = []
    for tag in tags:
        outcome = running.run(post, tag)
        if isinstance(outcome, WrongTag):
            wrong.append(outcome)
            # The rest is only judged now, and that takes no die.
            post.draft = True
        else:
            results += outcome
    if wrong:
        causes = (each.cause for each in wrong)
        raise _Refused(running.wrong_tags(wrong, language), causes)
    db = post.context.db
    before = post.last_earlier_command, post.last_earlier_roll
    changed = before != (ledger.last_command_id(db), rolls.last_number(db))
    return fights.closed(post.context, post.topic_id, results, changed)
