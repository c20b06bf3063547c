"""The public names and signatures of a release: listing them, and finding what breaks them.

A listing has a line for each module, and under it a line for each name::

    rules.roll
        SIDES                           a constant, a type alias or a re-export
        judge(die, rank=, *, tie=)      a function or a constructor; "=" marks a default
        Roll.die .rank .total           fields, properties and class constants
        Outcome.SUCCESS = 'success'     a member of an enumeration
        Refusal < rules.errors.Error    an exception, and one that catches it
"""

import ast
import inspect
import re
from enum import Enum
from functools import reduce
from importlib import import_module
from inspect import Parameter
from pkgutil import resolve_name

PACKAGES = ("forumbridge", "rules", "storage")
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_LINE = re.compile(r"(?P<name>[\w.]+)(?:\((?P<call>.*)\)| = (?P<value>.+)| < (?P<base>.+))?")


def listing(root, packages=PACKAGES):
    """The listing of the source under ``root``, which must be what ``import`` finds."""
    lines = []
    for file in sorted(file for package in packages for file in (root / package).rglob("*.py")):
        parts = file.relative_to(root).with_suffix("").parts
        if parts[-1] == "__main__":
            continue
        module = import_module(".".join(parts).removesuffix(".__init__"))
        assert file.samefile(module.__file__), f"{module.__name__} is from {module.__file__}"
        lines.append(module.__name__)
        lines += [f"    {line}" for line in _module_lines(module, file, packages)]
    return "\n".join(lines) + "\n"


def _module_lines(module, file, packages):
    for name, is_defined in _public_names(module, ast.parse(file.read_bytes())).items():
        value = getattr(module, name)
        if is_defined and inspect.isclass(value):
            yield from _class_lines(name, value, packages)
        elif is_defined and inspect.isroutine(value):
            yield name + _written(inspect.signature(value))
        elif not inspect.ismodule(value):
            yield name


def _public_names(module, tree):
    """Each name, and whether a ``def`` or a ``class`` of this module makes it."""
    names = dict.fromkeys(getattr(module, "__all__", ()), False)
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names[name] = True
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                found = (each for target in targets for each in ast.walk(target))
                stored = (n for n in found if isinstance(n, ast.Name))
                names |= {n.id: False for n in stored if isinstance(n.ctx, ast.Store)}
            case ast.ImportFrom(module=str(source)) if source.startswith(f"{module.__name__}."):
                names |= {alias.asname or alias.name: False for alias in node.names}
    return {name: made for name, made in names.items() if not name.startswith("_")}


def _class_lines(name, cls, packages):
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in packages]
    if issubclass(cls, Enum):
        yield name
        for key, member in cls.__members__.items():
            # Texts are stored and exported, while numbers only come from auto().
            yield f"{name}.{key}" + (
                f" = {member.value!r}" if isinstance(member.value, str) else ""
            )
    elif getattr(cls, "_is_protocol", False) or not _has_own_constructor(cls, ours):
        yield name
    else:
        yield name + _written(inspect.signature(cls))
    if issubclass(cls, Exception):
        yield from (f"{name} < {base.__module__}.{base.__name__}" for base in cls.__bases__)
    members = (key for base in ours for key in (*inspect.get_annotations(base), *vars(base)))
    attributes = []
    for key in dict.fromkeys(members):
        if key.startswith("_") or key in getattr(cls, "__members__", ()):
            continue
        static = inspect.getattr_static(cls, key, None)
        if inspect.isfunction(static) or isinstance(static, staticmethod | classmethod):
            yield f"{name}.{key}{_written(inspect.signature(getattr(cls, key)))}"
        else:
            attributes.append(f".{key}")
    if attributes:
        yield name + " ".join(attributes)


def _has_own_constructor(cls, ours):
    """A library's constructor changes with the library, and is not ours to promise."""
    takes_nothing = cls.__init__ is object.__init__ and cls.__new__ is object.__new__
    return takes_nothing or any({"__init__", "__new__"} & vars(base).keys() for base in ours)


def _written(signature):
    bare = [
        Parameter(each.name, each.kind, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def _is_required(parameter):
    return parameter.default is parameter.empty and parameter.kind in (*_POSITIONAL, *_NAMED)


def _parsed(call):
    """The parameters that ``_written`` wrote."""
    words = call.split(", ") if call else []
    kind = Parameter.POSITIONAL_ONLY if "/" in words else Parameter.POSITIONAL_OR_KEYWORD
    for word in words:
        if word == "/":
            kind = Parameter.POSITIONAL_OR_KEYWORD
        elif word.startswith("**"):
            yield Parameter(word[2:], Parameter.VAR_KEYWORD)
        elif word.startswith("*"):
            kind = Parameter.KEYWORD_ONLY
            if word != "*":
                yield Parameter(word[1:], Parameter.VAR_POSITIONAL)
        else:
            default = ... if word.endswith("=") else Parameter.empty
            # A dataclass's private field is in its constructor, and no part of the interface.
            if not (word.startswith("_") and word.endswith("=")):
                yield Parameter(word.removesuffix("="), kind, default=default)


def breaks(listed):
    """Every way in which today's code fails a program written for this listing."""
    found, module, gone = [], None, set()
    for line in _one_name_a_line(listed):
        if not line.startswith(" "):
            path, gone = line, set()
            try:
                module = import_module(path)
            except Exception as error:
                module = None
                found.append(f"{path} cannot be imported: {error!r}")
        elif module:
            entry = _LINE.fullmatch(line.strip())
            owner = entry["name"].partition(".")[0]
            if hasattr(module, owner):
                found += [f"{path}.{entry['name']} {fault}" for fault in _faults(module, entry)]
            elif owner not in gone:
                gone.add(owner)
                found.append(f"{path}.{owner} is gone")
    return found


def _one_name_a_line(listed):
    for line in listed.splitlines():
        first, *others = line.split(" .")
        yield first
        yield from (f"{first.partition('.')[0]}.{other}" for other in others)


def _faults(module, entry):
    *owners, last = entry["name"].split(".")
    owner = reduce(getattr, owners, module)
    if not hasattr(owner, last):
        if entry["call"] is not None or entry["value"] or not _has_field(owner, last):
            yield "is gone"
        return
    value = getattr(owner, last)
    if entry["value"] and repr(now := getattr(value, "value", value)) != entry["value"]:
        yield f"was {entry['value']} and is {now!r}"
    elif entry["base"] and not _is_caught_by(value, entry["base"]):
        yield f"is no longer caught as {entry['base']}"
    elif entry["call"] is not None:
        yield from _call_faults(entry["call"], value)
    elif owners and inspect.isfunction(value) and not _has_field(owner, last):
        yield "was an attribute and is a method"


def _has_field(cls, name):
    return any(name in inspect.get_annotations(base) for base in getattr(cls, "__mro__", ()))


def _is_caught_by(exception, base):
    try:
        return issubclass(exception, resolve_name(base))
    except (ImportError, AttributeError, TypeError):
        return False


def _call_faults(call, value):
    if not callable(value):
        yield "can no longer be called"
        return
    signature = inspect.signature(value)
    old, new = list(_parsed(call)), list(signature.parameters.values())
    if reasons := [*_lost_parameters(old, new), *_new_demands(old, new)]:
        yield f"was ({call}) and is {_written(signature)}: {'; '.join(reasons)}"


def _lost_parameters(old, new):
    kinds = {each.kind for each in new}
    places = [each for each in new if each.kind in _POSITIONAL]
    named = {each.name for each in new if each.kind in _NAMED}
    for place, was in enumerate(old):
        if was.kind in _NAMED and was.name not in named and Parameter.VAR_KEYWORD not in kinds:
            yield f"{was.name} is no longer a keyword"
        elif was.kind in _POSITIONAL:
            if place < len(places):
                is_kept = places[place].name == was.name or was.kind is was.POSITIONAL_ONLY
            else:
                is_kept = Parameter.VAR_POSITIONAL in kinds and was.name not in named
            if not is_kept:
                yield f"{was.name} is no longer argument {place + 1}"
        elif was.kind is was.VAR_POSITIONAL and (was.kind not in kinds or len(places) > place):
            yield f"*{was.name} no longer takes the other arguments"
        elif was.kind is was.VAR_KEYWORD and was.kind not in kinds:
            yield f"**{was.name} no longer takes other keywords"


def _new_demands(old, new):
    given = {each.name for each in old if _is_required(each)}
    unnamed = sum(_is_required(each) and each.kind is each.POSITIONAL_ONLY for each in old)
    for each in new[unnamed:]:
        if _is_required(each) and each.name not in given:
            yield f"{each.name} needs a default"
