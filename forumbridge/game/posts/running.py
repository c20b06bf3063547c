"""Running one tag, or telling the GM how it should have been written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumbridge.game.catalogue import catalogue_of, inside
from forumbridge.game.errors import GameError
from forumbridge.game.features.rolls.spending import check_unspent
from forumbridge.game.limits import MAX_TAG_LENGTH, MAX_TAGS
from forumbridge.game.names.roster import keep_word
from forumbridge.game.posts.finding import guess_keyword
from forumbridge.game.results import Lines, Result, message_of, strong, verdict
from forumbridge.game.tags.authors import Role
from forumbridge.game.tags.definition import RunningPost, TagDefinition
from forumbridge.game.tags.reading import Fault, Reading
from forumbridge.game.tags.scanning import TagText
from forumbridge.game.tags.unknown_words import choose_from
from forumbridge.language import Language, Text
from forumbridge.message import Message
from forumbridge.phrases import labelled, phrase, quoted
from rules.rulebook import Rulebook
from storage import scenes
from storage.database import dry_run, transaction
from storage.origins import Source

_MOST_MENDINGS = 3


@dataclass(frozen=True)
class WrongTag:
    tag: str
    causes: tuple[Text, ...]
    example: str


class _Faulty(Exception):
    def __init__(self, causes: Sequence[Text], mended: str | None = None) -> None:
        self.causes = tuple(dict.fromkeys(causes))
        self.mended = mended


def run(post: RunningPost, tag: str) -> Sequence[Result] | WrongTag:
    """After a wrong tag the others can still be judged, but the post must be taken back."""
    untouched = replace(post, draft=True)
    try:
        with transaction(post.context.db):
            return _run(post, tag)
    except _Faulty as faulty:
        post.unspent = untouched.unspent
        example = _mended_example(untouched, faulty.mended)
        if example and not isinstance(faulty.__cause__, GameError):
            # Only mistyped: the tags after it may count on its NPCs or its credits.
            _run(untouched, example)
        return WrongTag(tag, faulty.causes, example or _stock_example(post, faulty.mended or tag))


def _mended_example(post: RunningPost, tag: str | None) -> str | None:
    """Return the GM's own tag, mended, if a trial with no dice shows that it would run."""
    for _ in range(_MOST_MENDINGS):
        if tag is None:
            break
        try:
            with dry_run(post.context.db):
                _run(replace(post), tag)
        except _Faulty as faulty:
            tag = faulty.mended
        else:
            return tag
    return None


def _stock_example(post: RunningPost, tag: str) -> str:
    catalogue = catalogue_of(post.rulebook)
    found = catalogue.keyword_in(inside(tag[:MAX_TAG_LENGTH]).folded)
    definition = found[0] if found else catalogue.definitions[0]
    return definition.examples[0].tag.say(post.context.game.language)


def _read(post: RunningPost, typed: TagText, rulebook: Rulebook) -> tuple[TagDefinition, Reading]:
    catalogue = catalogue_of(rulebook)
    found = catalogue.keyword_in(typed.folded)
    if found is None:
        raise _wrong_keyword(post, typed)
    definition, start = found
    _check_role(post, definition)
    language = post.context.game.language
    reading = catalogue.read(definition, typed, start, post.roster, language)
    for other in catalogue.definitions:
        if other.takes_over and other is not definition and other.keyword == definition.keyword:
            second = catalogue.read(other, typed, start, post.roster, language)
            if other.takes_over(post, second, reading):
                return other, second
    return definition, reading


def _run(post: RunningPost, tag: str) -> Sequence[Result]:
    _check_shape(tag)
    typed = inside(tag)
    definition, reading = _read(post, typed, post.rulebook)
    rulebook = definition.rulebook_of and definition.rulebook_of(post, reading)
    if rulebook and rulebook is not post.rulebook:
        definition, reading = _read(post, typed, rulebook)
    if post.author.role is Role.PLAYER and not definition.is_open(post.rulebook, reading):
        text = Text(
            "Seul le MJ peut faire ce jet ainsi. Un joueur donne son personnage, le jet ou la "
            "compétence, une cible et une note.",
            "Only the GM can make this roll in this way. A player gives their character, the check "
            "or the skill, a target and a note.",
        )
        raise _Faulty([text])
    if reading.faults:
        raise _mended(typed, reading.faults)
    try:
        _remember_names(post, reading)
        results = definition.effect(post, reading)
        check_unspent(post)
        return results
    except GameError as error:
        raise _mended(typed, [reading.fault_of(error)]) from error


def _remember_names(post: RunningPost, reading: Reading) -> None:
    db = post.context.db
    for piece in reading.pieces:
        if piece.bearers and piece.bearers.is_word:
            keep_word(db, reading.typed.between(*piece.name_span), piece.bearers)
    # Posts pasted with no link are in no one topic.
    if post.topic_id or post.context.origin.source is Source.PAGE:
        named = [*reading.bearers, *(piece.bearers for piece in reading.pieces if piece.bearers)]
        scenes.add_mentions(db, post.topic_id, (id_ for bearers in named for id_ in bearers.ids))


def _check_shape(tag: str) -> None:
    if len(tag) > MAX_TAG_LENGTH:
        text = phrase(
            "Une balise compte {most} caractères au plus.",
            "A tag holds {most} characters at most.",
            most=MAX_TAG_LENGTH,
        )
        raise _Faulty([text])
    if not tag.endswith("]"):
        text = Text("Il manque le crochet fermant.", "The closing bracket is missing.")
        raise _Faulty([text], tag + "]")


def _check_role(post: RunningPost, definition: TagDefinition) -> None:
    if post.author.role not in definition.roles:
        text = phrase(
            "« {keyword} » est réservé au MJ : postez cette balise avec son compte.",
            "“{keyword}” is for the GM: post this tag from the GM's account.",
            keyword=definition.keyword,
        )
        raise _Faulty([text])


def _wrong_keyword(post: RunningPost, typed: TagText) -> _Faulty:
    word, guess, rest = guess_keyword(typed, post.roster, post.context.game.language)
    if not word:
        cause = Text("Il manque le mot-clé.", "The keyword is missing.")
    else:
        cause = phrase(
            "{word} n'est pas un mot-clé.", "{word} is not a keyword.", word=quoted(word)
        )
    if guess is None:
        keywords = (definition.keyword for definition in catalogue_of(post.rulebook).definitions)
        return _Faulty([cause + choose_from(keywords)])
    hint = phrase("Vouliez-vous dire {guess} ?", "Did you mean {guess}?", guess=guess)
    return _Faulty([cause + hint], f"[{guess}{rest}]")


def _mended(typed: TagText, faults: Sequence[Fault]) -> _Faulty:
    fixes = [(fault.span, fault.fix) for fault in faults if fault.span and fault.fix is not None]
    mended = f"[{typed.rewritten(fixes)}]" if len(fixes) == len(faults) else None
    return _Faulty([fault.text for fault in faults], mended)


_LONGEST_TAG_SHOWN = 200
_HEADING: Lines = [
    [verdict(Text("Rien n'a été appliqué.", "Nothing was applied."), good=False)],
    [
        Text(
            "Modifiez votre message pour le corriger : il sera relu.",
            "Edit your post to mend it: it will be read again.",
        )
    ],
]


def _wrong_tag(wrong: WrongTag) -> Lines:
    shown = (
        wrong.tag if len(wrong.tag) <= _LONGEST_TAG_SHOWN else wrong.tag[:_LONGEST_TAG_SHOWN] + "…"
    )
    lines: Lines = [[strong(shown)]]
    lines += [[cause] for cause in wrong.causes]
    return [*lines, [labelled(Text("Exemple", "Example"), wrong.example)]]


def wrong_tags(wrong: Sequence[WrongTag], language: Language) -> Message:
    return message_of([_HEADING, *map(_wrong_tag, wrong)], language)


def too_many_tags(language: Language) -> Message:
    text = phrase(
        "Un message compte {most} balises au plus. Répartissez-les sur plusieurs messages.",
        "A post holds {most} tags at most. Spread them over several posts.",
        most=MAX_TAGS,
    )
    return message_of([_HEADING, [[text]]], language)


def no_tags(language: Language) -> Message:
    text = Text("Ce texte ne contient aucune balise.", "This text holds no tag.")
    return message_of([[[text]]], language)
