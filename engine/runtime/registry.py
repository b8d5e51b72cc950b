"""Named definitions, each of which is added by a file of its own."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules

from engine.errors import InputError, listed, quoted


class Registry[Definition](Mapping[str, Definition]):
    """Imports every module of `package` when it is first read, so that nothing else has to list them."""

    def __init__(self, noun: str, package: str) -> None:
        self.noun, self._package, self._is_loaded = noun, package, False
        self._entries: dict[str, tuple[float, Definition]] = {}

    def add(self, name: str, definition: Definition, position: float = float("inf")) -> None:
        """`position` is its place in lists of choices; by default, the end."""
        if name in self._entries:
            raise ValueError(f"The {self.noun} {name!r} is defined twice.")
        self._entries[name] = position, definition

    def remove(self, name: str) -> None:
        del self._entries[name]

    def _loaded(self) -> dict[str, tuple[float, Definition]]:
        if not self._is_loaded:
            # Not by `lazy_import`: modules read registries while they are imported, and must not wait for its lock.
            for module in iter_modules(import_module(self._package).__path__):
                import_module(f"{self._package}.{module.name}")
            self._is_loaded = True
        return self._entries

    def __getitem__(self, name: str) -> Definition:
        return self._loaded()[name][1]

    def __iter__(self) -> Iterator[str]:
        entries = self._loaded()
        return iter(sorted(entries, key=lambda name: (entries[name][0], name)))

    def __len__(self) -> int:
        return len(self._loaded())

    def require(self, name: str) -> Definition:
        """For a name that came from a user or a file."""
        if name not in self:
            raise InputError(f"There is no {self.noun} {quoted(name)}; choose from {listed(list(self), 20)}.")
        return self[name]

    def view[Part](self, part: Callable[[Definition], Part]) -> Mapping[str, Part]:
        """One part of each definition, such as its title. It loads nothing until it is read."""
        return _View(self, part)


class _View[Part](Mapping[str, Part]):
    def __init__[Definition](
        self, source: Mapping[str, Definition], part: Callable[[Definition], Part]
    ) -> None:
        self._names = source.keys()
        self._look_up: Callable[[str], Part] = lambda name: part(source[name])

    def __getitem__(self, name: str) -> Part:
        return self._look_up(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
