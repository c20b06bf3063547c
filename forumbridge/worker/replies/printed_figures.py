"""Reading the figures in the words of a release 1.0 reply, whose reference does not hold them."""

import re

_NUMBER = r"(−?\d{1,3}(?:[\s,]\d{3}){0,6}(?!\d))"
_OUTCOMES = {
    "réussite": "success",
    "réussite critique": "critical success",
    "échec": "failure",
    "échec critique": "critical failure",
}
# The French and the English way to print each figure. They come in the same order in both.
_PRINTED = {
    "threshold": rf"\b(?:Seuil|Threshold) {_NUMBER} \(",
    "die": rf"\b(?:Dé|Die) {_NUMBER}\s?:",
    "outcome": rf"(?<=:) ({'|'.join([*_OUTCOMES, *_OUTCOMES.values()])})$",
    "loss": rf"\b(?:perd|loses|paie|verse|pays|rembourse|repays) {_NUMBER} ",
    "gain": rf"\b(?:regagne|regains|gagne|gains|reçoit|gets|emprunte|borrows) {_NUMBER} ",
    "cost": rf"\b(?:Coût|Cost|À rembourser|To repay)\s?: {_NUMBER} ",
}
_FIGURE = re.compile("|".join(_PRINTED.values()), re.IGNORECASE)
# What the GM typed, which the board may have drawn with smileys.
_REMARK = re.compile(r"[«“]|(?:Motif|Reason)\s?:")


def printed_figures(text: str) -> list[tuple[str, str]]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [
        _figure(match)
        for line in lines
        if not _REMARK.match(line)
        for match in _FIGURE.finditer(line)
    ]


def _figure(match: re.Match[str]) -> tuple[str, str]:
    group = match.lastindex or 0
    kind, printed = list(_PRINTED)[group - 1], match[group].lower()
    if kind == "outcome":
        return kind, _OUTCOMES.get(printed, printed)
    return kind, re.sub(r"[\s,]", "", printed)
