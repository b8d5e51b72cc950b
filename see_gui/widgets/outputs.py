"""Where an export, a chart or a report goes."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from see_gui.core.pending_input import document_of, finish_typing
from see_gui.widgets import prompts


def may_write(parent: QWidget, path: Path) -> bool:
    """Never over a file that the project was imported from. If not, the window says why."""
    if document := document_of(parent):
        try:
            document.project.refuse_to_overwrite(path, document.path)
        except InputError as error:
            document.refused.emit(str(error))
            return False
    return True


def choose_output(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    path = prompts.file_to_save(parent, title, name, kinds) if finish_typing(parent) else None
    return path if path and may_write(parent, path) else None
