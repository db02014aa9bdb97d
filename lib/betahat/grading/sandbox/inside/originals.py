"""Functions and classes as they were, to put back after a cell has replaced them."""

import sys
from collections.abc import Container, Iterable
from operator import attrgetter, is_
from types import FunctionType, ModuleType
from typing import Any

# Students replace these in good faith, and no verdict rests on them.
_FREE = {"input", "print", "excepthook", "displayhook", "showwarning", "formatwarning", "_"}
_CODE = attrgetter("__code__")


class Originals:
    """Watches modules, classes and tables. It leaves their data alone, and what is added."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._watched: dict[int, _Snapshot] = {}
        self._modules: dict[str, ModuleType] = {}
        self.watch_modules(modules)

    def watch_modules(self, names: Iterable[str]) -> None:
        """Watch those of the modules that are loaded, and their places in ``sys.modules``."""
        for name in names:
            if name not in self._modules and name != "__main__" and name in sys.modules:
                self._modules[name] = sys.modules[name]
                self.watch(sys.modules[name])

    def watch(self, owner: Any) -> None:
        """Remember what a module, a class or a dict holds now, unless it is watched already."""
        if id(owner) not in self._watched:
            self._watched[id(owner)] = _Snapshot(owner)

    def restore(self, accepting: Container[str] = ()) -> None:
        """Undo every replacement, but take those of the accepted names as the new originals."""
        for snapshot in self._watched.values():
            snapshot.restore(accepting)
        for name, module in self._modules.items():
            if name not in accepting:
                sys.modules[name] = module


class _Snapshot:
    # Builtins may be among the things replaced, so restoring uses its own references to them.
    _all, _map, _zip, _setattr = all, map, zip, setattr

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        self._now = owner if isinstance(owner, dict) else vars(owner)
        self._put = owner.__setitem__ if owner is self._now else self._set_attribute
        self._held = {
            name: value
            for name, value in self._now.items()
            if name not in _FREE and (callable(value) or isinstance(value, ModuleType))
        }
        self._functions = [each for each in self._held.values() if type(each) is FunctionType]
        self._codes = list(map(_CODE, self._functions))

    def restore(self, accepting: Container[str]) -> None:
        every, each = self._all, self._map
        if not every(each(is_, each(self._now.get, self._held), self._held.values())):
            for name, original in self._held.items():
                if name in accepting:
                    self._held[name] = self._now.get(name)
                elif self._now.get(name) is not original:
                    self._put(name, original)
        if not every(each(is_, each(_CODE, self._functions), self._codes)):
            for function, code in self._zip(self._functions, self._codes, strict=True):
                function.__code__ = code

    def _set_attribute(self, name: str, value: Any) -> None:
        self._setattr(self._owner, name, value)
