"""How a long computation reports, hands over partial results, and learns that it was cancelled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any


class Cancelled(Exception):
    """Unwinds a computation that nobody waits for any more."""


def _ignore(*_: object) -> None:
    return None


@dataclass(frozen=True)
class Progress:
    on_report: Callable[[float, str], None] = _ignore
    on_partial: Callable[[Any], None] = _ignore
    is_cancelled: Callable[[], bool] = bool

    def check(self) -> None:
        if self.is_cancelled():
            raise Cancelled

    def report(self, fraction: float, message: str) -> None:
        self.check()
        self.on_report(fraction, message)

    def over[Item](self, items: Sequence[Item], message: str = "") -> Iterator[Item]:
        """Reports before each item."""
        for done, item in enumerate(items):
            self.report(done / len(items), message)
            yield item

    def partial(self, result: object) -> None:
        self.on_partial(result)

    def offer(self, make: Callable[[], object]) -> None:
        """A partial result that takes work to make, so it is made only if someone listens."""
        if self.is_heard:
            self.on_partial(make())

    @property
    def is_heard(self) -> bool:
        return self.on_partial is not _ignore

    def part(self, start: float, end: float, on_partial: Callable[[Any], None] = _ignore) -> Progress:
        """For one step of the work: its reports fill start..end, and its partial results go to `on_partial`."""
        return Progress(
            lambda fraction, message: self.on_report(start + fraction * (end - start), message),
            on_partial,
            self.is_cancelled,
        )

    def about(self, subject: str) -> Progress:
        """Its reports start with what they are about."""
        return replace(
            self, on_report=lambda fraction, message: self.on_report(fraction, f"{subject}: {message}")
        )

    def muted(self) -> Progress:
        """For work that runs side by side: it can be cancelled, but says nothing."""
        return replace(SILENT, is_cancelled=self.is_cancelled)


SILENT = Progress()
