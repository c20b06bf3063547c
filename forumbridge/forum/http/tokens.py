"""Hides what would let a reader act as the bot, in addresses and pages that are shown or saved."""

import re

_MASK = "MASKED"
_NAMES = (
    r"(?:tid|sid|key|hash|token|auth(?:\[\w*\]|%5B\w*%5D)?|cvf(?:\[\w*\]|%5B\w*%5D)|password"
    r"|form_token|my_post_key|logoutkey|posthash|email)"
)
# MyBB's ``tid`` is a topic's number, which a bug report needs; tokens are never short numbers.
_VALUE = r"""(?!\d{1,9}(?![\w%.@+/=-]))[^\s"'&<>#;]+"""
_IN_QUERY = re.compile(rf"([?&;]{_NAMES}=){_VALUE}", re.I)
_IN_SCRIPT = re.compile(rf"""(\b{_NAMES}["'\]]{{0,2}}\s{{0,9}}[:=]\s{{0,9}}["']){_VALUE}""", re.I)
_INPUT = re.compile(r"<input\b[^<>]*", re.I)
_SECRET_INPUT = re.compile(rf"""\bname\s*=\s*["']?{_NAMES}["'\s/]""", re.I)
_INPUT_VALUE = re.compile(r"""(\bvalue\s*=\s*)(?:"[^"]+"|'[^']+'|[^\s"']+)""", re.I)
_DIGEST = re.compile(r"(?<![0-9a-f])[0-9a-f]{32,}", re.I)


def mask_address(address: str) -> str:
    return _IN_QUERY.sub(rf"\1{_MASK}", address)


def mask_tokens(page: bytes) -> bytes:
    """Give the page, fit for a bug report: no session id or form token, and all else as it was."""
    text = _INPUT.sub(_mask_input, page.decode("latin-1"))
    text = _IN_SCRIPT.sub(rf"\1{_MASK}", mask_address(text))
    return _DIGEST.sub(_MASK, text).encode("latin-1")


def _mask_input(tag: re.Match[str]) -> str:
    if _SECRET_INPUT.search(f"{tag[0]} "):
        return _INPUT_VALUE.sub(rf'\1"{_MASK}"', tag[0])
    return tag[0]
