"""Whether a bracket is a tag, is left aside with a grey line, or is part of the story.

A bracket that reads whole is a tag, unless it is worded as a title or only states a figure. One
that does not is a tag, and so is refused, only if what is understood in it outweighs the rest.
"""

import re
from enum import Enum, auto
from itertools import pairwise

from forumbridge.folding import fold
from forumbridge.game.catalogue import Candidate, Catalogue
from forumbridge.game.names.roster import Roster
from forumbridge.game.names.spelling import BBCODE_VALUE
from forumbridge.game.tags.definition import GM_ONLY, OWNERS_TOO
from forumbridge.game.tags.faults import slip_in
from forumbridge.game.tags.fields import NOTE, WHO
from forumbridge.game.tags.lexicon import key_in_lexicon
from forumbridge.game.tags.numbers import A_DIE
from forumbridge.game.tags.words import Bracket, Word

# Words that open an aside, however much the rest looks like a tag.
_ASIDES = re.compile(r" ?(?:hrp|hj|hs|ooc|edit|ps|nb|mp|note)\b")
# The board's own BBCode, as in [roll="d20"].
_BBCODE = re.compile(rf" ?\w+ ?(?:=(?! ?[0-9]+ *$)|{BBCODE_VALUE})")
# Keywords that a story seldom uses. Any other needs more around it to make a tag.
_RARE = (
    "jet roll check test dé dice dégâts damage dmg heal pnj npc xp px exp progression fiche sheet "
    "crédits transfert transfer remboursement repay corriger correct annuler void init initiative "
    "valider approve récap inventaire inventory pv hp ca ac"
)
_RARE_IN_STORIES = frozenset(map(key_in_lexicon, _RARE.split()))
# What makes a bracket look like an order, beside a name.
_OF_THE_GAME = frozenset(
    ("keyword", "skill", "attribute", "check", "difficulty", "gauge", "armour", "money", "signed")
)
_TELLING = ("name", "skill", "check", "difficulty", "item", "npc", "signed", "dice", "signed_dice")


class Verdict(Enum):
    TAG = auto()
    LEFT_ASIDE = auto()
    PROSE = auto()


def is_an_aside(folded: str) -> bool:
    return bool(_ASIDES.match(folded) or (_BBCODE.match(folded) and "|" not in folded))


def judge(
    tag: str, catalogue: Catalogue, roster: Roster, seeks_slips: bool
) -> tuple[Verdict, Candidate | None]:
    """Judge a bracket. The search for misspelt words is slow, so a caller may do without it."""
    best = next(iter(catalogue.candidates(tag, roster)), None)
    bracket = best.reading.bracket if best else Bracket(tag, catalogue.lexicon, roster)
    if best and _only_states_a_figure(best):
        # "[XP Kaël : 120]" may as well have been meant as an award.
        return Verdict.LEFT_ASIDE if "xp" in bracket.words[0].senses else Verdict.PROSE, None
    if best and (_is_a_tag(best, seeks_slips) or (best.reading.is_whole and "]" not in tag)):
        return Verdict.TAG, best
    mended = catalogue.with_keyword_mended(tag, roster) if seeks_slips else None
    if mended and mended[2].reading.is_whole and _is_a_slip(bracket, mended[2]):
        return Verdict.TAG, mended[2]
    is_whole = best and best.reading.is_whole and best.reading.bearers and not best.free_words
    is_an_order = is_whole and "article" not in bracket.words[0].senses
    is_left_aside = is_an_order or _looks_like_an_order(bracket)
    return Verdict.LEFT_ASIDE if is_left_aside else Verdict.PROSE, None


def _is_rare(keyword: Word | None) -> bool:
    return keyword is not None and keyword.senses["keyword"] in _RARE_IN_STORIES


def _is_typed_as_a_tag(bracket: Bracket) -> bool:
    """A story's bracket opens with a capital."""
    return not bracket.typed.text[:1].isupper()


def _has_figures(bracket: Bracket) -> bool:
    return any(
        letter.isdigit() for w in bracket.words if "name" not in w.senses for letter in w.text
    )


def _only_states_a_figure(candidate: Candidate) -> bool:
    reading, words = candidate.reading, candidate.reading.bracket.words
    is_a_statement = candidate.definition.names_a_value or reading.keyword is not words[0]
    is_a_statement |= not (reading.is_whole or _is_rare(reading.keyword))
    is_a_statement |= "xp" in words[0].senses and not _is_typed_as_a_tag(reading.bracket)
    figures = [word for word in words if word.senses.keys() & {"number", "signed", "dice"}]
    has_a_verb = "direction" in reading.fields_given
    is_labelled = bool(figures) and figures[0].after == ":" and "number" in figures[0].senses
    return is_a_statement and is_labelled and not has_a_verb


def _is_a_tag(candidate: Candidate, seeks_slips: bool) -> bool:
    reading = candidate.reading
    bracket, keyword = reading.bracket, reading.keyword
    is_in_place = candidate.definition.is_in_place
    if is_in_place and not (_is_typed_as_a_tag(bracket) or is_in_place(reading)):
        return False
    if keyword and len(bracket.words) == 1:
        # A keyword alone is a heading, unless that is all that its tag needs.
        is_short = " " not in keyword.text and not _is_rare(keyword)
        is_needed = candidate.definition.roles == OWNERS_TOO and reading.missing == [WHO]
        return is_needed or (reading.is_whole and (_is_typed_as_a_tag(bracket) or not is_short))
    if reading.is_whole and not any(x.field is not NOTE for x in candidate.free_words):
        return not _is_worded_as_a_story(candidate)
    # On a role-play board, "[PV Mira]" marks a private topic.
    if candidate.definition.names_a_value and not (bracket.has_bars or _has_figures(bracket)):
        return False
    if keyword is None:
        return bracket.has_bars and bool(reading.bearers)
    understood, unknown = _weights(candidate, seeks_slips)
    if bracket.has_bars:
        return understood > 1 or (keyword is bracket.words[0] and _is_typed_as_a_tag(bracket))
    return understood >= unknown


def _is_worded_as_a_story(candidate: Candidate) -> bool:
    """Tell "[La survie de Kaël]" and "[Kaël observe]" from "[Survie Kaël]"."""
    reading = candidate.reading
    bracket, fields = reading.bracket, reading.fields_given
    if reading.keyword is None and "bare_number" in fields:
        return True
    if bracket.has_bars or _has_figures(bracket):
        return False
    if _is_rare(reading.keyword):
        return "article" in bracket.words[0].senses and len(fields) < 2
    if reading.keyword is bracket.words[0] and _is_typed_as_a_tag(bracket):
        return False
    used = {
        word.start for piece in reading.pieces if piece.field is not NOTE for word in piece.words
    }
    spare = [w for w in bracket.words if w.start not in used and w is not reading.keyword]
    is_a_phrase = any("and" not in word.senses for word in spare)
    is_a_verb = any("verb" in w.senses for w in bracket.words) and reading.keyword is None
    is_familiar = any(piece.is_free and piece.field is not NOTE for piece in reading.pieces)
    return len(fields) < 3 and (is_a_verb or (is_a_phrase and not is_familiar))


def _weights(candidate: Candidate, seeks_slips: bool) -> tuple[int, int]:
    """Weigh what speaks for a tag, and what speaks for a story."""
    reading = candidate.reading
    bracket, keyword = reading.bracket, reading.keyword
    others = [word for word in bracket.words if word is not keyword]
    senses = {sense for word in others if "verb" not in word.senses for sense in word.senses}
    opens = keyword is bracket.words[0]
    has_a_subject = opens and others[0].text[:1].isupper()
    runs = [*reading.unread, *(x for x in candidate.free_words if x.field is not NOTE)]
    if has_a_subject and runs and runs[0].field is WHO and runs[0].words[0] is others[0]:
        runs = runs[1:]
    is_terse = reading.is_whole and _is_typed_as_a_tag(bracket) and "little" not in senses
    is_a_slip = seeks_slips and any(slip_in(reading, run) for run in reading.unread[:1])
    understood = (
        2 * sum(sense in senses for sense in _TELLING)
        + 2 * is_a_slip
        + bool(senses & {"number", "times"})
        + bool(reading.fields_given & {"price", "rounds", "rank", "threshold", "hp", "days"})
        + has_a_subject
        + is_terse * (3 if opens and candidate.definition.roles == GM_ONLY else 1)
    )
    is_any_verb = keyword is not None and bool(keyword.senses.keys() & {"gains", "loses"})
    # As in "[voir la fiche de Mira pour son passé]".
    is_a_noun = any(b is keyword and "article" in a.senses for a, b in pairwise(bracket.words))
    unknown = (
        max(sum(not word.senses for run in runs for word in run.words), not reading.is_whole)
        + (not _is_rare(keyword))
        + (not _is_typed_as_a_tag(bracket))
        + (not opens and not reading.is_whole)
        + 2 * (is_any_verb or is_a_noun)
    )
    return understood, unknown


def _is_a_slip(bracket: Bracket, mended: Candidate) -> bool:
    if "name" in bracket.words[0].senses or not (mended.reading.bearers or bracket.has_bars):
        return False
    is_plain = _is_typed_as_a_tag(bracket) or bracket.has_bars or _has_figures(bracket)
    return (is_plain or _is_rare(mended.reading.keyword)) and _is_a_tag(mended, False)


def _looks_like_an_order(bracket: Bracket) -> bool:
    words = bracket.words
    if A_DIE.search(bracket.typed.folded) and any(
        word.senses.keys() & {"dice", "signed_dice"} or A_DIE.match(fold(word.text))
        for word in words
    ):
        return True
    opens_with_a_keyword = len(words) > 1 and "keyword" in words[0].senses
    if opens_with_a_keyword and _is_typed_as_a_tag(bracket) and words[1].text[:1].isupper():
        return True
    names = [at for at, word in enumerate(words) if "name" in word.senses]
    for pair in pairwise(words):
        for one, other in (pair, pair[::-1]):
            is_a_subject = "name" in one.senses or "signed" in one.senses
            if is_a_subject and other.senses.keys() & _OF_THE_GAME and "verb" not in other.senses:
                return True
    if not names:
        return False
    later = words[names[-1] + 1 :]
    senses = {sense for word in words for sense in word.senses}
    is_about_the_game = senses & {*_OF_THE_GAME, "gains", "loses", "rounds"}
    if is_about_the_game and (
        names[0] == 0 or _is_typed_as_a_tag(bracket) or _has_figures(bracket)
    ):
        return True
    # As in "[bouclier Kaël actif]", where "[Capitaine Kaël sourit]" is a story.
    is_terse = _is_typed_as_a_tag(bracket) and names[0] == 1 and not words[0].senses
    has_a_field = later and names[0] > 0 and (later[0].after or "number" in later[0].senses)
    return bracket.has_bars or bool(has_a_field or (is_terse and later))
