"""What the window shows when no project is open."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from resources import ICONS
from see_gui.core.theme import MARGIN, TIGHT, WIDE
from see_gui.shell.file_commands import FileCommands, recent_projects
from see_gui.widgets.basics import STRETCH, button, clear, column, holder, label, row


def _tile(title: str, detail: str, do: Callable[[], object]) -> QPushButton:
    tile = button("", do, look="tile")
    tile.setAccessibleName(title)
    tile.setAccessibleDescription(detail)
    tile.setLayout(
        column(label(title, "title"), label(detail, "muted", wrap=True), STRETCH, spacing=TIGHT, margin=16)
    )
    tile.setMinimumHeight(5 * tile.fontMetrics().height() + 2 * MARGIN)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    return tile


class StartScreen(QWidget):
    def __init__(self, files: FileCommands) -> None:
        super().__init__()
        self._files = files
        self.import_button = _tile(
            "Import a spreadsheet",
            "Your finished projects, a tracker's export or a timesheet: Excel, CSV, ODS or ARFF.",
            files.choose_table,
        )
        self.new_button = _tile(
            "New history", "Type or paste your past projects into an empty table.", files.new_history
        )
        self.open_button = _tile(
            "Open a project", "Carry on with a file that you saved.", files.choose_project
        )
        self.example_button = _tile(
            "Try the example", "Look around with 80 synthetic projects.", files.open_example
        )
        tiles = QGridLayout()
        tiles.setSpacing(MARGIN)
        for place, tile in enumerate(
            (self.import_button, self.new_button, self.open_button, self.example_button)
        ):
            tiles.addWidget(tile, *divmod(place, 2))
        logo = label()
        logo.setPixmap(QIcon(str(ICONS / "precedent.svg")).pixmap(64))
        name = column(
            label("Precedent", "figure"),
            label("How much work will it take? Ask your own past projects.", "muted"),
            spacing=0,
        )
        self.recent = column(spacing=0)
        hint = label("You can also drop a file on this window. Nothing leaves your computer.", "muted")
        self.backlog_button = button(
            "Or try a tracker's export, with a backlog to estimate", files.open_backlog_example, look="link"
        )
        tiles.addWidget(self.backlog_button, 2, 1, Qt.AlignmentFlag.AlignLeft)
        middle = holder(column(row(logo, name, STRETCH, spacing=16), tiles, self.recent, hint, spacing=WIDE))
        middle.setFixedWidth(680)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, STRETCH))
        files.recent_changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        clear(self.recent)
        if paths := recent_projects()[:5]:
            self.recent.addWidget(label("Recent projects", "heading"))
        for path in paths:
            link = button(path.stem, partial(self._files.open_path, path), str(path), look="link")
            self.recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
