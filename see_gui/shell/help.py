"""Offline help from the pages of docs/, and the About box."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QTextBrowser, QWidget

from engine import __version__
from resources import DOCS
from see_gui.core.theme import MARGIN, colours
from see_gui.shell.licences import licences
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row, split

PAGES = (
    "tutorial", "backlog-tutorial", "importing", "trackers", "refreshing", "case-base", "feature-selection",
    "augmentation", "estimation", "schedule", "evaluation", "project-file", "command-line", "python", "methods",
    "accuracy", "papers", "data-sets", "installing",
)  # fmt: skip
_LGPL = (
    "Precedent uses Qt and PySide6 under the GNU LGPL 3, and moocore under the GNU LGPL 2.1. They are separate "
    "files in the installation, which you may replace. Their sources are at qt.io and at "
    "github.com/multi-objective/moocore."
)


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Precedent help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.contents, self.text = QListWidget(), QTextBrowser(openLinks=False)
        self.contents.setAccessibleName("Pages")
        self.text.setAccessibleName("Help")
        self.contents.addItems(
            [
                (DOCS / f"{name}.md").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
                for name in PAGES
            ]
        )
        self.contents.currentRowChanged.connect(self._show_page)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(
            column(
                split((Card(self.contents, margin=6), 210), (Card(self.text, margin=6), 790)), margin=MARGIN
            )
        )
        self.resize(1040, 640)
        self.contents.setCurrentRow(PAGES.index(page))

    def _follow(self, link: QUrl) -> None:
        """Only to other pages: the app never goes online."""
        if (name := link.path().removesuffix(".md")) in PAGES:
            self.contents.setCurrentRow(PAGES.index(name))

    def _show_page(self, place: int) -> None:
        document = self.text.document()
        document.setBaseUrl(QUrl.fromLocalFile(f"{DOCS}/"))
        document.setDocumentMargin(16)
        text = re.sub(r"<!--.*?-->", "", (DOCS / f"{PAGES[place]}.md").read_text(encoding="utf-8"))
        document.setMarkdown(text, QTextDocument.MarkdownFeature.MarkdownDialectGitHub)
        block = document.begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(16)
                style.setBottomMargin(6)
                cursor.setBlockFormat(style)
            elif block.text() == "\ufffc":  # a screenshot, which is wider than the page
                cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
                self._shrink_picture(cursor.charFormat().toImageFormat().name())
            block = block.next()
        for table in (frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)):
            lines = table.format()
            lines.setBorderBrush(QColor(colours().border))
            lines.setBorderStyle(lines.BorderStyle.BorderStyle_Solid)
            lines.setBorderCollapse(True)
            table.setFormat(lines)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _shrink_picture(self, name: str) -> None:
        """The browser's own scaling is too coarse to read."""
        sharpness, document = self.devicePixelRatioF(), self.text.document()
        picture = QImage(str(DOCS / name)).scaledToWidth(
            round(720 * sharpness), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(sharpness)
        document.addResource(
            QTextDocument.ResourceType.ImageResource, document.baseUrl().resolved(QUrl(name)), picture
        )


class AboutBox(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Precedent")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        texts = licences()
        self.names, self.text = QListWidget(), QPlainTextEdit(readOnly=True)
        self.names.setAccessibleName("Third-party software")
        self.text.setAccessibleName("Licence")
        self.names.addItems(list(texts))
        self.names.currentTextChanged.connect(lambda title: self.text.setPlainText(texts[title]))
        self.names.setCurrentRow(0)
        top = [
            label(f"Precedent {__version__}", "title"),
            label("Estimates effort from your own past projects, offline."),
            label(_LGPL, "muted", wrap=True),
        ]
        close = row(STRETCH, button("Close", self.accept, look="primary"))
        self.setLayout(
            column(*top, (split((Card(self.names, margin=6), 200), (self.text, 560)), 1), close, margin=16)
        )
        self.resize(800, 560)
