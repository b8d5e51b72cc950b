"""Every question that blocks the window."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from engine.errors import InputError
from see_gui.core.pending_input import finish_typing
from see_gui.core.theme import MARGIN
from see_gui.widgets.basics import Part, column, form, label, show_text

_FIELDS = (QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox)


def _box(parent: QWidget | None, text: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Precedent")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}".strip())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, text: str, detail: str = "") -> None:
    _box(parent, text, detail).open()


def choose(parent: QWidget, text: str, detail: str, answers: Sequence[str]) -> str:
    """The chosen answer, or "" for Cancel. The first is the default."""
    box, chosen = _box(parent, text, detail), [""]
    for place, answer in enumerate(answers):
        added = box.addButton(
            answer, QMessageBox.ButtonRole.DestructiveRole if place else QMessageBox.ButtonRole.AcceptRole
        )
        added.clicked.connect(lambda _=False, answer=answer: chosen.append(answer))
        if not place:
            box.setDefaultButton(added)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    return chosen[-1]


def _last_folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(QSettings().value("folder", documents))


def _chosen(name: str) -> Path | None:
    if name:
        QSettings().setValue("folder", str(Path(name).parent))
    return Path(name) if name else None


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0])


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0]
    return [path for name in names if (path := _chosen(name))]


def file_to_save(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps each filter to its suffix, which a name without one gets."""
    first = next(iter(kinds.values()))
    suggested = Path(_last_folder(), "".join(" " if c in '\\/:*?"<>|' else c for c in name) + first)
    typed, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(kinds))
    path = _chosen(typed)
    if path is None or path.suffix.lower() in kinds.values():
        return path
    path = path.with_name(path.name + kinds.get(kind, first))
    # The dialog asked about the name as typed, not about this one.
    return (
        path if not path.exists() or choose(parent, f"{path.name} already exists.", "", ["Replace"]) else None
    )


class FormDialog(QDialog):
    """OK and Cancel under some fields. It stays open if `apply` refuses."""

    def __init__(self, parent: QWidget, title: str, *parts: Part, verb: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.ok = QPushButton(verb)
        self.ok.setProperty("look", "primary")
        buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.problem = label(look="problem", wrap=True)
        self.problem.hide()
        self.setLayout(column(*parts, self.problem, buttons, spacing=MARGIN, margin=16))
        self.setMinimumWidth(400)
        # The buttons are made first, so Qt would start on them.
        fields = (one for one in self._in_reading_order(self.layout()) if isinstance(one, _FIELDS))
        if first := next(fields, None):
            first.setFocus()

    @classmethod
    def _in_reading_order(cls, layout: QLayout | None) -> Iterator[QWidget]:
        for item in filter(None, map(layout.itemAt, range(layout.count()))) if layout else ():
            if widget := item.widget():
                yield widget
            yield from cls._in_reading_order(widget.layout() if widget else item.layout())

    def apply(self) -> None:
        """Does what the dialog is for, or raises InputError."""

    def accept(self) -> None:
        finish_typing(self)
        try:
            self.apply()
        except InputError as error:
            show_text(self.problem, str(error))
            # A window does not grow by itself for text that wraps.
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            super().accept()


class TextDialog(FormDialog):
    """Asks for one line. `take` may refuse it with InputError."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        name: str,
        take: Callable[[str], object],
        about: str = "",
        verb: str = "OK",
    ) -> None:
        self.text, self._take = QLineEdit(), take
        super().__init__(
            parent, title, *([label(about, wrap=True)] if about else []), form({name: self.text}), verb=verb
        )

    def apply(self) -> None:
        self._take(self.text.text())
