"""What every tab is given."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from engine.runtime.memo import Memo
from see_gui.core.document import Document
from see_gui.core.jobs import JobRunner


class Imports(Protocol):
    """From a file, or from pasted text."""

    def choose_planned(self) -> None: ...

    def import_cases(self, origin: Path | str) -> None: ...

    def import_planned(self, origin: Path | str) -> None: ...

    def refresh(self) -> None: ...


@dataclass(frozen=True)
class Context:
    document: Document
    jobs: JobRunner
    imports: Imports
    memo: Memo  # slow stages of recipes, shared by all tabs
    show_case_base: Callable[[], object]
