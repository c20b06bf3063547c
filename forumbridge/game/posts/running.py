"""Running one tag, or telling the GM how it should have been written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from forumbridge.game.catalogue import Candidate, catalogue_of
from forumbridge.game.errors import GameError
from forumbridge.game.features.rolls.spending import check_unspent
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import keep_word
from forumbridge.game.results import Lines, Result, message_of, quiet, strong, verdict
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import RunningPost, TagDefinition
from forumbridge.game.tags.faults import did_you_mean, fault_in
from forumbridge.game.tags.reading import Reading
from forumbridge.language import Language, Text
from forumbridge.message import Message
from forumbridge.phrases import as_text, joined, labelled, phrase
from rules.rulebook import Rulebook
from storage import deeds, scenes
from storage.database import dry_run, transaction
from storage.names import Usage
from storage.origins import Source

_MOST_MENDINGS = 3


@dataclass(frozen=True)
class WrongTag:
    tag: str
    cause: Text
    # The GM's own tag, mended so that it runs: in several ways, if it is a question.
    offers: tuple[str, ...]


class _Faulty(Exception):
    def __init__(self, cause: Text, *mended: str, is_a_slip: bool = False) -> None:
        self.cause, self.mended, self.is_a_slip = cause, mended, is_a_slip


def run(post: RunningPost, tag: str) -> Sequence[Result] | WrongTag:
    """After a wrong tag the others can still be judged, but the post must be taken back."""
    untouched = replace(post, draft=True)
    try:
        with transaction(post.context.db):
            return _run(post, tag)
    except _Faulty as faulty:
        post.unspent = untouched.unspent
        offers = tuple(filter(None, (_that_runs(untouched, each) for each in faulty.mended)))
        if offers and faulty.is_a_slip:
            # The tags after it may count on its NPCs or its credits.
            _run(untouched, offers[0])
        return WrongTag(tag, faulty.cause, offers)


def _that_runs(post: RunningPost, tag: str) -> str | None:
    """Return the tag, with any further slips mended, if a trial with no dice shows that it runs."""
    for _ in range(_MOST_MENDINGS):
        try:
            with dry_run(post.context.db):
                _run(replace(post), tag)
        except _Faulty as faulty:
            if len(faulty.mended) != 1:
                return None
            (tag,) = faulty.mended
        else:
            return tag
    return None


def _read(post: RunningPost, tag: str, rulebook: Rulebook) -> Candidate:
    catalogue, language = catalogue_of(rulebook), post.context.game.language
    found = catalogue.candidates(tag, post.roster)
    best = next(iter(found), None)
    is_unread = best is None or not (best.reading.is_whole or best.reading.keyword)
    if is_unread and (slip := catalogue.with_keyword_mended(tag, post.roster)):
        typed, keyword = slip[0], slip[2].definition.keyword
        meant = keyword.say(language) if slip[1] in (keyword.fr, keyword.en) else slip[1]
        raise _Faulty(did_you_mean(typed, meant), tag.replace(typed, meant, 1), is_a_slip=True)
    if best is None:
        raise _Faulty(phrase("This tag is not understood."))
    rivals = [each for each in found[1:] if each.doubt == best.doubt]
    if best.reading.is_whole and any(x.definition.effect != best.definition.effect for x in rivals):
        ways = {each.definition.effect: each.definition for each in (best, *rivals)}.values()
        text = phrase("This tag reads in two ways.")
        raise _Faulty(text, *(f"[{each.keyword.say(language)} {tag[1:]}" for each in ways))
    return best


def _run(post: RunningPost, tag: str) -> Sequence[Result]:
    _check_shape(tag)
    db = post.context.db
    definition, reading = _read(post, tag, post.rulebook)
    _check_role(post, definition)
    try:
        rulebook = definition.rulebook_of and definition.rulebook_of(post, reading)
        if rulebook and rulebook is not post.rulebook:
            definition, reading = _read(post, tag, rulebook)
        if fault := fault_in(reading, post.context.game.language):
            raise _mended(reading, fault, is_a_slip=True)
        if post.author.role is Role.PLAYER and not definition.is_open(post.rulebook, reading):
            raise _Faulty(_ONLY_THE_GM)
        _remember_names(post, reading)
        before = deeds.marks_now(db)
        results = definition.effect(post, reading)
        check_unspent(post)
        if post.context.origin.source is not Source.PAGE:
            deeds.add(db, post.topic_id, definition.keyword.en, before)
    except GameError as error:
        raise _mended(reading, error) from error
    return results


_ONLY_THE_GM = phrase(
    "Only the GM can make this roll in this way. A player gives their character, the check or the "
    "skill, a target and a note."
)


def _mended(reading: Reading, error: GameError, is_a_slip: bool = False) -> _Faulty:
    own = (x.span for x in reading.pieces if x.field and x.field.name == error.field)
    span = error.span or next(own, None)
    mended = (f"[{reading.typed.rewritten([(span, fix)])}]" for fix in error.fixes if span)
    return _Faulty(error.causes[0].text, *mended, is_a_slip=is_a_slip)


def _remember_names(post: RunningPost, reading: Reading) -> None:
    db = post.context.db
    words = [word for piece in reading.pieces if not piece.is_free for word in piece.words]
    named = [(word.text, word.senses["name"]) for word in words if "name" in word.senses]
    for typed, bearers in named:
        if bearers.is_word:
            keep_word(db, typed, bearers)
    # Posts pasted with no link are in no one topic, and no player reads the tags of the page.
    if post.draft if post.context.origin.source is Source.PAGE else post.topic_id:
        everyone = [*reading.bearers, *(bearers for _, bearers in named)]
        # A name in doubt is about to be refused, and must not bring an unseen NPC to light.
        everyone = [x for x in everyone if x.usage is not Usage.FIRST_NAME or len(x.ids) == 1]
        scenes.add_mentions(
            db, post.topic_id, dict.fromkeys(x for each in everyone for x in each.ids)
        )


def _check_shape(tag: str) -> None:
    if len(tag) > MAX_TAG_LENGTH:
        text = phrase("A tag holds {most} characters at most.", most=MAX_TAG_LENGTH)
        raise _Faulty(text)
    if not tag.endswith("]"):
        text = phrase("The closing bracket is missing.")
        raise _Faulty(text, tag + "]", is_a_slip=True)


def _check_role(post: RunningPost, definition: TagDefinition) -> None:
    if post.author.role not in definition.roles:
        text = phrase(
            "“{keyword}” is for the GM: post this tag from the GM's account.",
            keyword=definition.keyword,
        )
        raise _Faulty(text)


_LONGEST_TAG_SHOWN = 200
_LONGEST_ASIDE_SHOWN = 80
_MOST_ASIDES_SHOWN = 10


_HEADING: Lines = [
    [
        verdict(phrase("Nothing was applied."), good=False),
        " ",
        quiet(phrase("Edit the post: it will be read again.")),
    ]
]


def _wrong_tag(wrong: WrongTag) -> Lines:
    lines: Lines = [[strong(_shortened(wrong.tag, _LONGEST_TAG_SHOWN))], [wrong.cause]]
    if not wrong.offers:
        return lines
    offers = reduce(lambda a, b: phrase("{a} or {b}", a=a, b=b), map(as_text, wrong.offers))
    return [*lines, [labelled(phrase("To copy"), offers)]]


def _shortened(bracket: str, longest: int) -> str:
    return bracket if len(bracket) <= longest else bracket[:longest] + "…]"


def with_left_aside(message: Message, brackets: Sequence[str], language: Language) -> Message:
    """Add one grey line that lists these brackets."""
    if not brackets:
        return message
    shown = [_shortened(each, _LONGEST_ASIDE_SHOWN) for each in brackets[:_MOST_ASIDES_SHOWN]]
    listed = joined(" ", [*shown, *(["…"] if brackets[_MOST_ASIDES_SHOWN:] else [])])
    line = quiet(labelled(phrase("Left aside"), listed))
    return replace(message, blocks=message.blocks + message_of([[[line]]], language).blocks)


def wrong_tags(wrong: Sequence[WrongTag], language: Language) -> Message:
    return message_of([_HEADING, *map(_wrong_tag, wrong)], language)


def too_many_tags(language: Language) -> Message:
    text = phrase(
        "A post holds {most} tags at most. Spread them over several posts.", most=MAX_TAGS
    )
    return message_of([_HEADING, [[text]]], language)


def no_tags(language: Language) -> Message:
    text = phrase("This text holds no tag.")
    return message_of([[[text]]], language)
