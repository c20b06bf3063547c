"""Comparing an old export with today's, which may have gained fields."""


def losses(old, new, ignoring=(), path="export"):
    """Each place where ``new`` lacks or changes something of ``old``."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = [f"{path}.{key} is gone" for key in old if key not in new]
        for key in old:
            if key in new and key not in ignoring:
                found += losses(old[key], new[key], ignoring, f"{path}.{key}")
        return found
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return [f"{path} had {len(old)} items and has {len(new)}"]
        pairs = enumerate(zip(old, new, strict=True))
        return [loss for n, pair in pairs for loss in losses(*pair, ignoring, f"{path}[{n}]")]
    # To Python, 1 equals True and 1.0. To a reader of JSON it may not.
    return [] if (type(old), old) == (type(new), new) else [f"{path} was {old!r} and is {new!r}"]
