"""Letting a module's functions be called with the parameter names of an earlier release."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from types import ModuleType


def accept_old_keywords(module: ModuleType, old_names: Mapping[str, str]) -> None:
    """For its public functions and classes. The new names keep working."""
    for name, value in list(vars(module).items()):
        if name.startswith("_") or getattr(value, "__module__", None) != module.__name__:
            continue
        owner = value if inspect.isclass(value) else module
        for attribute in list(vars(value)) if inspect.isclass(value) else [name]:
            function = vars(owner)[attribute]
            # A function that is already wrapped shows its old names, and is left alone.
            if inspect.isfunction(function) and old_names.keys() & _parameters(function).keys():
                setattr(owner, attribute, _with_old_keywords(function, old_names))


def _parameters(function: Callable[..., object]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _with_old_keywords(
    function: Callable[..., object], old_names: Mapping[str, str]
) -> Callable[..., object]:
    parameters = _parameters(function)
    new_names = {old: new for new, old in old_names.items() if new in parameters}

    @wraps(function)
    def call(*arguments: object, **keywords: object) -> object:
        # The old name wins, since dataclasses.replace() passes the field under both.
        given = {new: keywords.pop(old) for old, new in new_names.items() if old in keywords}
        return function(*arguments, **(keywords | given))

    as_released = [p.replace(name=old_names.get(name, name)) for name, p in parameters.items()]
    call.__signature__ = inspect.Signature(as_released)  # type: ignore[attr-defined]
    return call
