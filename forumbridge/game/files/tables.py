"""CSV files as rows of cells, which is also what a workbook is read into."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from forumbridge.game.errors import GameError, refusal
from forumbridge.language import Text
from forumbridge.phrases import joined, phrase, quoted


@dataclass(frozen=True)
class Row:
    number: int  # as the spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Tab:
    """One table of a workbook, or the whole of a CSV file."""

    name: str
    rows: list[Row]
    hidden: bool = False


def filled_rows(records: Iterable[Iterable[str]]) -> list[Row]:
    stripped = ([cell.strip() for cell in cells] for cells in records)
    return [Row(number, cells) for number, cells in enumerate(stripped, 1) if any(cells)]


# Also after a semicolon or a line break, where a French spreadsheet may start a cell of its own.
_RISK = r"""(?=[\s"]*[=+\-@'＝＋－＠])"""
_UNGUARDED = re.compile(rf"(^|[;\n]){_RISK}")
_GUARDED = re.compile(rf"(^|[;\n])'{_RISK}")


def guarded(text: str) -> str:
    return _UNGUARDED.sub(r"\1'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1", text)


_DELIMITERS = ",;\t|"
_ROWS_TRIED = 60


def read_csv(text: str, merit: Callable[[list[Row]], tuple[int, ...]]) -> list[Row]:
    """The delimiter is the one that gives the first rows the most ``merit``."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    delimiter = max(_DELIMITERS, key=lambda each: merit(_first_rows(text, each)))
    return filled_rows(_every_record(text, delimiter))


def _records(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def _first_rows(text: str, delimiter: str) -> list[Row]:
    records: list[list[str]] = []
    with suppress(csv.Error):
        records.extend(islice(_records(text, delimiter, False), _ROWS_TRIED))
    return filled_rows(records)


def _unpadded(text: str, delimiter: str) -> str:
    """Spaces after a quoted cell are harmless, but the strict reader would stop at them."""
    quoted_cell = rf'(?<![^{delimiter}\r\n]) *+("(?:[^"]++|"")*+") *'
    return re.sub(quoted_cell, r"\1", text)


def _every_record(text: str, delimiter: str) -> Iterator[list[str]]:
    number = 1
    try:
        for cells in _records(_unpadded(text, delimiter), delimiter, True):
            yield [unguarded(cell.strip()) if "'" in cell else cell for cell in cells]
            number += 1
    except csv.Error as error:
        raise refusal(
            "Ligne {row} : un guillemet est mal placé, ou une cellule est bien trop longue.",
            "Row {row}: a quote is misplaced, or a cell is far too long.",
            row=str(number),
        ) from error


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


def decode_table(data: bytes) -> Decoded:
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
