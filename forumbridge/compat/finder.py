"""An import hook that serves old paths and names. It imports nothing until one is asked for."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


class OldPaths:
    """A finder for ``sys.meta_path``. Its three tables are described in ``moved``."""

    def __init__(
        self,
        modules: Mapping[str, str],
        names: Mapping[str, str],
        parameters: Mapping[str, Mapping[str, str]],
    ) -> None:
        self.modules, self.names, self._parameters = modules, names, parameters
        self._packages = {old.rpartition(".")[0] for old in modules}
        self._concerned = {*modules, *self._packages, *(old.partition(":")[0] for old in names)}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._concerned:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _SourceLoader(name, spec.origin, self)
            return spec
        if name not in self.modules:
            return None
        loader = _MovedLoader(name, "", self)
        return ModuleSpec(name, loader, is_package=name in self._packages)

    def load(self, path: str) -> ModuleType:
        """Today's module, for a caller that came by an old path and may use old keywords."""
        module = import_module(path)
        for package, renamed in self._parameters.items():
            if path.startswith(f"{package}."):
                from forumbridge.compat.keywords import accept_old_keywords

                accept_old_keywords(module, renamed)
        return module

    def successor(self, module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
        """Where a name that this module lacks is now, if the tables say."""
        path = module.__name__
        if new := self.names.get(f"{path}:{name}"):
            new_path, _, new_name = new.partition(":")
            return self.load(new_path), new_name
        if path not in self.modules or name.startswith("__"):
            return None
        # "from package import submodule" asks for the attribute before it imports the file.
        if PathFinder.find_spec(f"{path}.{name}", vars(module).get("__path__", [])):
            return None
        return self.load(self.modules[path]), name


class _ModuleWithOldNames(ModuleType):
    """Old names can also be set and deleted, so that patching one patches the real thing."""

    __slots__ = ("_old_paths", "_unpatched")
    _old_paths: OldPaths
    _unpatched: dict[str, object]

    def __init__(self, name: str, old_paths: OldPaths) -> None:
        super().__init__(name)
        object.__setattr__(self, "_old_paths", old_paths)
        object.__setattr__(self, "_unpatched", {})

    def __getattr__(self, name: str) -> object:
        if name == "__all__":
            return self._public_names()
        if f"{self.__name__}.{name}" in self._old_paths.modules:
            return import_module(f"{self.__name__}.{name}")
        if found := self._old_paths.successor(self, name):
            return getattr(*found)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        is_own = name in vars(self) or isinstance(value, ModuleType)
        if not is_own and (found := self._old_paths.successor(self, name)):
            if hasattr(*found):
                self._unpatched.setdefault(name, getattr(*found))
            setattr(*found, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if name not in vars(self) and (found := self._old_paths.successor(self, name)):
            # Patching tools see no entry here beforehand, and so undo a patch by deleting it.
            if name in self._unpatched:
                setattr(*found, self._unpatched.pop(name))
            else:
                delattr(*found)
        else:
            super().__delattr__(name)

    def _public_names(self) -> list[str]:
        """For ``import *``."""
        rows = (old.partition(":") for old in self._old_paths.names)
        names = [*vars(self), *(name for path, _, name in rows if path == self.__name__)]
        if new_path := self._old_paths.modules.get(self.__name__):
            successor = self._old_paths.load(new_path)
            names += getattr(successor, "__all__", vars(successor))
        return [name for name in names if not name.startswith("_") and "." not in name]


class _SourceLoader(SourceFileLoader):
    """For a file that still exists, and has lost or renamed some of its names."""

    def __init__(self, name: str, path: str, old_paths: OldPaths) -> None:
        super().__init__(name, path)
        self._old_paths = old_paths

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _ModuleWithOldNames(spec.name, self._old_paths)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for old, new in self._old_paths.names.items():
            if old.startswith(f"{self.name}:") and "." in (name := old.partition(":")[2]):
                owner, _, attribute = name.partition(".")
                if "." in new.partition(":")[2]:
                    _alias(getattr(module, owner), attribute, new.rpartition(".")[2])
                else:
                    setattr(getattr(module, owner), attribute, _Elsewhere(new))


class _MovedLoader(_SourceLoader):
    """For a path that has no file any more."""

    def exec_module(self, module: ModuleType) -> None:
        # A package keeps a stand-in under its old name, by which Python seeks its old modules.
        if "__path__" not in vars(module):
            sys.modules[self.name] = self._old_paths.load(self._old_paths.modules[self.name])


class _Elsewhere:
    """A class's constant that is now a module's, which is imported only when it is asked for."""

    def __init__(self, name: str) -> None:
        self._path, _, self._name = name.partition(":")

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return getattr(import_module(self._path), self._name)


def _alias(owner: type, old: str, new: str) -> None:
    if callable(method := vars(owner).get(new)):
        setattr(owner, old, method)
    else:
        field = property(lambda self: getattr(self, new), lambda self, to: setattr(self, new, to))
        setattr(owner, old, field)
