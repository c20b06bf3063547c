"""Text files as people's editors and spreadsheets save them."""

import codecs


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark for UTF-8; else Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
