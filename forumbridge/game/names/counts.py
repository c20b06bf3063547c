"""A count before a name, as in "3 Gardes"."""

import re

_JOINER = re.compile(r" (?=(?:de|du|des|à|au|aux|en|of) |d['’])", re.IGNORECASE)
_ENDINGS = tuple(
    (re.compile(plural + r"\b"), singular)
    for plural, singular in (
        (r"(?<=eau)x", ""),
        (r"(?<=\w\w)aux", "al"),
        (r"(?<=\w\w[^\Ws])(?<!oi)s", ""),
    )
)


def singular(name: str) -> str:
    """By the regular plurals: "Gardes impériaux", but only the head of "Chasseurs de primes"."""
    head = _JOINER.split(name, maxsplit=1)[0]
    tail = name.removeprefix(head)
    for plural, ending in _ENDINGS:
        head = plural.sub(ending, head)
    return head + tail
