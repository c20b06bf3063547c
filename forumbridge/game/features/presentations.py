"""The figures in a presentation, however its lines are decorated.

A line is cut into names, numbers and other words. It is read whole, when its names and numbers
pair up in exactly one way, or not at all.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from forumbridge.folding import fold, near_miss, tidy
from forumbridge.language import Language
from forumbridge.phrases import phrase
from rules.rulebook import Rulebook, Thing
from rules.sheet import Tally

_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqrstuvwyz")
_LONGEST_READ = 1_000
_LONGEST_LABEL = 6
# The search for misspelt names is slow, and a presentation may have thousands of lines.
_SLIPS_SOUGHT = 200
_WORD = re.compile(r"[^\W\d_]+")
_LIST_NUMBER = re.compile(r"^[^\w(]*[0-9]{1,2}[.)] (?=\W*[^\W\d_])")
_FULL, _EMPTY = "●■★⬤◆", "○□☆◯◇"
_DOTS = re.compile(rf"(?:[{_FULL}] ?)*(?:[{_EMPTY}] ?)+|(?<=[:|] )(?:[{_FULL}] ?){{2,}}$")
# A minus counts where it touches the digits alone: "Dex - 2" and "Dex---2" are decoration.
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![^ :=(\[|])-)?[0-9]+(?:[.,'][0-9]+| [0-9]{3}\b)*)"
    r"(?: ?(?:/|sur|out of) ?(?P<most>[0-9]+))?(?: ?(?:%|(?:points?|pts?|rangs?|ranks?)\b))?"
    r"|(?P<words>[^\W\d_]+(?:[ '-][^\W\d_]+)*)"
)
_ASIDE = re.compile(r"\([^()0-9]*\)")
_AND = re.compile(r" (?:et|and) ")
_LEAD_IN = frozenset(("rang", "rank", "niveau", "niv", "level", "lvl", "en", "in"))
_FACTION = re.compile(r"\W*(?:faction|all[ée]geance|allegiance)\W*[:=|➜→]\W*(.*?[\w)])\W*", re.I)


@dataclass(frozen=True)
class Found:
    key: str
    value: int
    line: str


@dataclass
class PresentationRead:
    found: list[Found] = field(default_factory=list)
    faction: str | None = None
    # The lines that name a skill or an attribute and were not read, which leave the sheet in doubt.
    doubtful: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the other lines with a number


class _Token(NamedTuple):
    kind: str  # N for a name, V for a number, O for other words
    text: str  # for a name, its key
    gap: str  # what stands before it
    most: str = ""  # 18 in "8/18"


def folded(text: str) -> str:
    return fold(text).translate(_SMALL_CAPITALS)


def _letters(text: str) -> str:
    """Reduce a label to its letters, with no spaces or plurals, so that "D E X" is Dex."""
    return "".join(word for word in _WORD.findall(text) if word not in _LEAD_IN).replace("s", "")


@lru_cache(maxsize=8)
def _keys(rulebook: Rulebook) -> dict[str, str]:
    things: dict[str, Thing] = {Tally.CREDITS: rulebook.money} if rulebook.money else {}
    things |= rulebook.abilities
    keys = {_letters(fold(word)): key for key, each in things.items() for word in each.spellings}
    return {letters: key for letters, key in keys.items() if letters}


def _tokens(line: str, rulebook: Rulebook) -> list[_Token]:
    keys = _keys(rulebook)
    line = _DOTS.sub(lambda dots: f" {sum(map(dots[0].count, _FULL))} ", _LIST_NUMBER.sub("", line))
    bare = _ASIDE.sub(" ", line)
    line = _AND.sub(", ", bare if _WORD.search(bare) else line)
    tokens, end = [], 0
    for match in _TOKEN.finditer(line):
        gap, words = line[end : match.start()], match["words"]
        if words and not _letters(words):
            continue
        end = match.end()
        if words is None:
            tokens.append(_Token("V", match["number"], gap, match["most"] or ""))
            continue
        whole = keys.get(_letters(words))
        each = [whole] if whole else [keys.get(_letters(word), "") for word in words.split()]
        tokens += (
            [_Token("N", key, gap) for key in each] if all(each) else [_Token("O", words, gap)]
        )
    return tokens


def _shape(tokens: list[_Token]) -> str:
    """Spell the line by its kinds. A number that runs on, as in "3 ans", is a word."""
    kinds = [token.kind for token in tokens]
    for at, token in enumerate(tokens[1:]):
        if (kinds[at], token.kind) == ("V", "O") and token.gap in ("", " ", "'"):
            kinds[at] = "O"
    return "".join(kinds)


def _pairs(tokens: list[_Token], rulebook: Rulebook) -> list[tuple[str, str]] | None:
    """Return each name's number, or None if they pair up in no way or in several."""
    tokens = [x for at, x in enumerate(tokens) if not _is_a_modifier(tokens, at, rulebook)]
    shape, names = _shape(tokens), [x.text for x in tokens if x.kind == "N"]
    after = [tokens[match.end() - 1] for match in re.finditer("NV", shape)]
    before = [tokens[match.start()] for match in re.finditer("VN", shape)]
    # Where other words stand, as in "Âge : 24", a number may be theirs.
    if re.fullmatch("(?:O|OV|NV)*", shape) and not any("," in each.gap for each in after):
        return [(name, each.text) for name, each in zip(names, after, strict=True)]
    if re.fullmatch("(?:O|VN)*", shape):
        return [(name, each.text) for name, each in zip(names, before, strict=True)]
    if not re.fullmatch("O?N+V+", shape):
        return None
    numbers = [x for x in tokens if x.kind == "V"]
    values = [each.text for each in numbers]
    is_a_scale = any(
        x.most == str(each.max) for x in numbers for each in rulebook.abilities.values()
    )
    if len(values) < len(names) and not is_a_scale:
        values = [text for each in numbers for text in (each.text, each.most) if text]
    return list(zip(names, values, strict=True)) if len(values) == len(names) else None


def _is_a_modifier(tokens: list[_Token], at: int, rulebook: Rulebook) -> bool:
    """Tell whether this is the +3 of "Dextérité | 16 (+3)", which follows from the score."""
    if at < 2 or [x.kind for x in tokens[at - 2 : at + 1]] != ["N", "V", "V"]:
        return False
    name, token = tokens[at - 2].text, tokens[at]
    is_signed = token.gap.endswith("+") or token.text[0] in "-0"
    is_alone = at < 3 or tokens[at - 3].kind != "N"
    is_apart = any(sign in token.gap for sign in "(|")
    return name in rulebook.attributes and is_signed and is_alone and is_apart


def _with_tables_joined(lines: list[str], rulebook: Rulebook) -> Iterator[tuple[str, list[_Token]]]:
    """Yield each line with its tokens. Lines of names are joined to as many numbers below them."""
    rows = [(line, _tokens(folded(line)[:_LONGEST_READ], rulebook)) for line in lines]
    names: list[tuple[str, _Token]] = []
    for kinds, group in groupby((x for x in rows if x[1]), lambda x: {t.kind for t in x[1]}):
        run = list(group)
        cells = [(line, token) for line, tokens in run for token in tokens]
        if kinds == {"V"} and len(cells) == len(names):
            for (label, name), (line, value) in zip(names, cells, strict=True):
                yield f"{label.strip(' :')} : {line}", [name, value._replace(gap=":")]
        elif kinds == {"V"} and names:
            yield " ".join(dict.fromkeys(line for line, _ in names + cells)), [names[0][1]]
        elif kinds != {"N"}:
            yield from run
        names = cells if kinds == {"N"} else []


def _hides_a_name(tokens: list[_Token], rulebook: Rulebook, seeks_slips: bool) -> bool:
    """Tell whether the few words beside a number hold a name, or are a slip for one."""
    keys, shape = _keys(rulebook), _shape(tokens)
    spellings = [word for each in rulebook.abilities.values() for word in each.spellings]
    is_numbered = any(x.kind == "V" for x in tokens[:1])
    labels = [x for at, x in enumerate(tokens) if shape[at : at + 2] == "OV" or is_numbered]
    for label in (x.text for x in labels if x.kind == "O"):
        words = _WORD.findall(label)
        if len(words) > _LONGEST_LABEL:
            continue
        # "for" is an English word before it is Force.
        if any(keys.get(_letters(word)) in rulebook.abilities for word in words if word != "for"):
            return True
        if seeks_slips and len(label) > 4 and near_miss(label, spellings):
            return True
    return False


def read_presentation(text: str, rulebook: Rulebook) -> PresentationRead:
    """``text`` has no BBCode or HTML left."""
    read, lines = PresentationRead(), []
    for line in (tidy(each.replace("\t", " | ")) for each in text.splitlines()):
        if faction := _FACTION.fullmatch(line[:100]):
            read.faction = read.faction or faction[1]
        else:
            lines.append(line)
    for line, tokens in _with_tables_joined(lines, rulebook):
        kinds = [token.kind for token in tokens]
        named = [at for at, x in enumerate(tokens) if x.kind == "N" and x.text != Tally.CREDITS]
        # In a story, "Force" may stand between two commas. A label has a number or a colon.
        is_labelled = any(":" in x.gap for at in named[:1] for x in tokens[at + 1 : at + 2])
        if "V" not in kinds and not (is_labelled or kinds == ["N"]):
            continue
        pairs = _pairs(tokens, rulebook) if len(line) <= _LONGEST_READ else None
        values = [(key, re.sub(r"[ .,'](?=[0-9]{3}\b)", "", n)) for key, n in pairs or ()]
        is_read = pairs is not None and all(re.fullmatch("-?[0-9]{1,15}", n) for _, n in values)
        if (named and not is_read) or _hides_a_name(
            tokens, rulebook, len(read.unread) + len(read.doubtful) < _SLIPS_SOUGHT
        ):
            read.doubtful.append(line)
            continue
        read.found += [Found(key, int(number), line) for key, number in values if is_read]
        if not is_read or re.search("OV", _shape(tokens)) or not values:
            read.unread.append(line)
    return read


def blank_presentation(rulebook: Rulebook, language: Language) -> str:
    """Write BBCode for recruits to fill in, which reads back whole."""
    colon = phrase(": ").say(language)
    heads = (phrase("Name"), phrase("Faction"), phrase("Story"))
    groups = (
        [each.say(language) for each in heads],
        *(
            [each.name.say(language) for each in things.values()]
            for things in (rulebook.attributes, rulebook.skills)
        ),
    )
    blocks = ("\n".join(f"[b]{label}[/b]{colon}" for label in group) for group in groups if group)
    return "\n\n".join(blocks)
