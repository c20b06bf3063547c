"""The text of a CSV file, which does not say how it is encoded.

Excel saves one as Windows-1252, Mac Roman or CP850, and any bytes are valid in the last two. A
party's file has a handful of accents, too few for a statistical detector, so each reading is
judged by how much its words look like words.
"""

import codecs
import re
from dataclasses import dataclass

from forumbridge.game.errors import GameError
from forumbridge.game.text.phrases import joined, phrase, quoted
from forumbridge.language import Text

_USUAL = "cp1252"
_UNUSUAL = {"mac_roman": "Mac Roman", "cp850": "CP850"}
_FRENCH_LETTERS = "àâçéèêëîïôœùûü"
_JOINING_SIGNS = "’–—…·´\u00a0"
_OTHER_SIGNS = "‘“”«»•€£¥°²³½×©®™§±¡¿"
_ACCENTED = re.compile(r"[^\0-\x7f]")
_ACCENTED_WORD = re.compile(r"[A-Za-z']{0,20}[^\0-\x7f][^\0-@\[-`{-\x7f]{0,20}")
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]")
_SIGNS_JUDGED = 5_000
_SAVE_AGAIN = Text(
    "Enregistrez-le comme classeur (.xlsx, .ods), ou en CSV avec l'encodage UTF-8.",
    "Save it as a workbook (.xlsx, .ods), or as CSV with the UTF-8 encoding.",
)


@dataclass(frozen=True)
class Decoded:
    text: str
    unusual_encoding: str | None = None


def decode(data: bytes) -> Decoded:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return Decoded(data.decode("utf-16" if is_utf16 else "utf-8"))
    except UnicodeDecodeError as error:
        if is_utf16 or b"\0" in data:
            raise not_a_spreadsheet() from error
        if data.startswith(codecs.BOM_UTF8) or _UTF8_LETTER.search(data):
            text = phrase(
                "Ce fichier mêle deux encodages : voyez les accents de la ligne {row}.",
                "This file mixes two encodings: see the accents on row {row}.",
                row=str(len(data[: error.end].splitlines())),
            )
            raise GameError(text + _SAVE_AGAIN) from error
    return _likeliest(data)


def not_a_spreadsheet() -> GameError:
    text = Text(
        "Ce fichier n'est ni un CSV ni un classeur lisible.",
        "This is not a CSV file, nor a workbook that can be read.",
    )
    return GameError(text + _SAVE_AGAIN)


def _likeliest(data: bytes) -> Decoded:
    texts = {codec: data.decode(codec, errors="replace") for codec in (_USUAL, *_UNUSUAL)}
    oddness = {codec: _oddness(text) for codec, text in texts.items()}
    best = [codec for codec in texts if oddness[codec] == min(oddness.values())]
    if len(best) > 1 and _USUAL not in best:
        text = phrase(
            "L'encodage de ce fichier est incertain : il se lit {readings}.",
            "This file's encoding is uncertain: it reads as {readings}.",
            readings=joined(" / ", [quoted(_ACCENTED_WORD.findall(texts[c])[0]) for c in best]),
        )
        raise GameError(text + _SAVE_AGAIN)
    if "\ufffd" in texts[best[0]]:
        raise not_a_spreadsheet()
    return Decoded(texts[best[0]], _UNUSUAL.get(best[0]))


def _oddness(text: str) -> int:
    text = f"\n{text}\n"
    places = [match.start() for match in _ACCENTED.finditer(text)][:_SIGNS_JUDGED]
    return sum(_oddness_between(*text[place - 1 : place + 2]) for place in places)


def _oddness_between(before: str, sign: str, after: str) -> int:
    if not sign.isalpha():
        if sign in _JOINING_SIGNS:
            return 0
        is_in_a_word = before.isalpha() and after.isalpha()
        return 3 if is_in_a_word or sign not in _OTHER_SIGNS else int(before.isalpha())
    if sign.isupper() and (before.islower() or (before.isalpha() and after.islower())):
        return 3
    if sign.islower() and before.isupper() and after.isupper():
        return 3
    starts_a_cell_in_lower_case = sign.islower() and before in ',;\t\r\n"'
    return (sign.lower() not in _FRENCH_LETTERS) + starts_a_cell_in_lower_case
