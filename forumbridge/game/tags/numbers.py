"""Numbers and dice, as people type them."""

import re
from functools import lru_cache

from forumbridge.folding import fold
from forumbridge.game.errors import GameError, refusal
from forumbridge.game.limits import MAX_AMOUNT
from forumbridge.game.vocabulary import spellings_of
from forumbridge.phrases import labelled, quoted
from forumbridge.rulebook.faults import expression_fault
from rules.dice.parsing import BadExpression, parse_expression, reads_as_dice
from rules.rulebook import Rulebook
from rules.sheet import Tally

# Wide enough to catch "1,5" and refuse it. In "500 100 jours" the space parts two numbers.
_DIGITS = r"[0-9]+(?:[.,'][0-9]+| [0-9]{3}(?![0-9]| ?%| ?(?:jours?|days?|j)\b))*"
_THOUSANDS = r"[0-9]+(?:[.,][0-9]{1,2})? ?k(?!\w)"
NUMBER = re.compile(rf"(?:[+-] ?)?(?:{_THOUSANDS}|{_DIGITS})")
_WHOLE = re.compile(r"([+-]?) ?([0-9]+|[1-9][0-9]{0,2}([ .,'])[0-9]{3}(?:\3[0-9]{3})*)")
_LONGEST = 500


def whole_number(typed: str, limit: int) -> int:
    """1000, 1 000, 1.000 and 1,000 are the same number. 1,5 is none."""
    match = _WHOLE.fullmatch(fold(typed[:_LONGEST]))
    if not match:
        raise refusal("{typed} is not a whole number.", typed=quoted(typed))
    number = int(re.sub(r"\D", "", match[2]))
    if number > limit:
        raise refusal("{typed} is past the limit of {limit}.", typed=quoted(typed), limit=limit)
    return -number if match[1] == "-" else number


def number_in(typed: str) -> int:
    """Read a number of a tag, where 1,5k is 1,500."""
    if not typed.endswith("k"):
        return whole_number(typed, MAX_AMOUNT)
    whole, _, part = typed.rstrip("k ").replace(",", ".").partition(".")
    return whole_number(whole + part.ljust(3, "0"), MAX_AMOUNT)


_GROUP = r"(?:min|max)?\((?:[^()|]|\([^()|]*+\))*+\)"
# Whatever is glued to a die belongs to it, so that an unknown notation is named and not dropped.
_TERM = (
    rf"(?:[0-9]++|{_GROUP})?d(?:[0-9]++|%|f\b|{_GROUP})(?:[\w!%.]*[\w!%]|[<>=]++[0-9]++|{_GROUP})*+"
)
_SIGN = r"[-+*/%]"
DICE = re.compile(
    rf"(?<![^\W_])(?:[+-] ?)?(?:(?:[0-9]++|{_GROUP}) ?{_SIGN} ?|[a-z_]++{_SIGN}(?=[0-9])){{0,9}}?"
    rf"(?:{_TERM}|(?=(?:min|max)?\([^|()]{{0,40}}?\b[0-9]*d[0-9][^|,]*?\)){_GROUP})"
    rf"(?: ?{_SIGN} ?(?>{_TERM}|{_GROUP}|\w++))*+"
)
"""Anything that looks like dice, in folded text."""
A_DIE = re.compile(r"(?<![\w-])[0-9]*d(?:[0-9]|%|f\b|\()|(?<=-)[0-9]+d[0-9]")
_WORD = re.compile(r"(?<![\w)!])[^\W\d]\w*")
_LOOSE_SIGN = re.compile(r" [-+](?! )")
_A_TERM = re.compile(r"(?<![a-z_])([0-9]*)d([0-9]+|%|f\b)((?:[a-z!]+[0-9]*|[<>=]+[0-9]+)*)")
_PART = re.compile(
    r"ro[<>=]*[0-9]+|(?:[kdp][hl]?|x)[0-9]*(?![a-z])|[<>]=?[0-9]+|!+|[a-z=]+[0-9]*|."
)


@lru_cache(maxsize=8)
def _keys_by_word(rulebook: Rulebook) -> dict[str, str]:
    keys = [*rulebook.abilities, *([Tally.AC] if rulebook.armour else [])]
    found = {fold(word): str(key) for key in keys for word in (key, *spellings_of(key, rulebook))}
    return found | ({"niveau": "level", "level": "level"} if rulebook.levels else {})


def _in_our_notation(term: re.Match[str]) -> str:
    """Write one die as the rulebook would, with the meaning that the usual dice tools share."""
    count, sides = int(term[1][:9] or 1), term[2].replace("%", "100")
    parts = dict.fromkeys(("reroll", "explode", "keep", "goal", "times"), "")
    for part in _PART.findall(term[3]):
        kind, written = _part(part, count, sides)
        # "1d2>=2!" means one thing to some tools and another to the rest.
        if not kind or parts[kind] or (kind == "explode" and parts["goal"]):
            raise refusal(
                "In {dice}, the bot does not know {part}.", dice=quoted(term[0]), part=quoted(part)
            )
        parts[kind] = written
    if sides == "f":
        return f"({count}d3-{2 * count}){parts['times']}"
    _check_goal(term, parts, sides)
    return f"{term[1]}d{sides}{''.join(parts.values())}"


def _part(part: str, count: int, sides: str) -> tuple[str, str]:
    name = part.rstrip("0123456789")
    digits = part[len(name) :][:9]
    number = int(digits or 1)
    known = {
        **dict.fromkeys(("k", "kh"), ("keep", f"kh{number}")),
        "kl": ("keep", f"kl{number}"),
        **dict.fromkeys(("d", "dl", "pl"), ("keep", f"kh{max(count - number, 0)}")),
        **dict.fromkeys(("dh", "ph"), ("keep", f"kl{max(count - number, 0)}")),
        "!": ("explode", "!"),
        "ro<": ("reroll", f"ro<{number}"),
        "ro<=": ("reroll", f"ro<{number + 1}"),
        **dict.fromkeys(("ro", "ro=") if number == 1 else (), ("reroll", "ro<2")),
        **dict.fromkeys((">=", "<="), ("goal", part)),
        **({"x": ("times", f"*{number}")} if digits else {}),
    }
    is_odd = (name == "!" and digits) or (sides == "f" and name != "x")
    return ("", "") if is_odd else known.get(name, ("", ""))


def _check_goal(term: re.Match[str], parts: dict[str, str], sides: str) -> None:
    goal = parts["goal"]
    if goal.startswith(">=") and not parts["explode"] and int(goal[2:11]) > int(sides[:9]):
        raise refusal(
            "{dice} counts the dice that reach {goal}, and none can. To judge the total, leave a "
            "space before the sign.",
            dice=quoted(term[0]),
            goal=goal[2:],
        ).about(None, fix=term.string.replace(goal, f" >= {goal[2:]}"))


def dice_in(typed: str, rulebook: Rulebook) -> str:
    """Return the expression, with the rulebook's keys for its names."""
    keys = _keys_by_word(rulebook)

    def key_of(word: re.Match[str]) -> str:
        if word[0] in keys or word[0] in ("min", "max") or reads_as_dice(word[0]):
            return keys.get(word[0], word[0])
        raise refusal(
            "Dice name only an attribute or a skill, in one word, and not {word}.",
            word=quoted(word[0]),
        )

    ours = _A_TERM.sub(_in_our_notation, fold(typed))
    try:
        return parse_expression(_WORD.sub(key_of, ours), dice=True).text
    except BadExpression as error:
        raise GameError(labelled(quoted(typed), expression_fault(error))) from error


def check_no_loose_sign(typed: str) -> None:
    """In a roll, the ``+2`` of ``2d6 +2`` may as well be the bonus."""
    if _LOOSE_SIGN.search(fold(typed)):
        raise refusal(
            "{typed} is unclear. Join the sign to the dice if it is part of them, or set it apart "
            "with a bar |.",
            typed=quoted(typed),
        ).about(None, fix=re.sub(r" (?=[-+−]\S)", "", typed))
