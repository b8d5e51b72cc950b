"""Offline help from the pages of docs/, and the About box."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QPlainTextEdit, QTextBrowser, QWidget

from engine import __version__
from resources import DOCS
from see_gui.core.theme import GAP, MARGIN, TIGHT, colours, theme
from see_gui.shell.licences import licences
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row, split

_PICTURE_WIDTH = 720
_PAGE = Qt.ItemDataRole.UserRole
_LGPL = (
    "Precedent uses Qt and PySide6 under the GNU LGPL 3, and moocore under the GNU LGPL 2.1. They are separate "
    "files in the installation, which you may replace. Their sources are at qt.io and at "
    "github.com/multi-objective/moocore."
)


def _read(page: str) -> str:
    return (DOCS / f"{page}.md").read_text(encoding="utf-8")


def contents() -> list[tuple[str, str]]:
    """The titles and pages that docs/contents.md lists, in its order. The heading of a part has no page."""
    found = re.findall(r"(?m)^## (.+)|^\| \[(.+?)\]\((.+?)\.md\)", _read("contents"))
    return [("Contents", "contents"), *((part or title, page) for part, title, page in found)]


def anchor_of(heading: str) -> str:
    """As on GitHub, so that the same links work there and here."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class ManualPage(QTextBrowser):
    """Qt reads Markdown, but gives it no spacing, no colours and no anchors."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Help")
        self.document().setBaseUrl(QUrl.fromLocalFile(f"{DOCS}/"))
        self.document().setUndoRedoEnabled(False)

    def show_page(self, page: str) -> None:
        document = self.document()
        document.setMarkdown(
            re.sub(r"<!--.*?-->", "", _read(page)), QTextDocument.MarkdownFeature.MarkdownDialectGitHub
        )
        document.setDocumentMargin(16)
        changes = QTextCursor(document)
        changes.beginEditBlock()  # so that the page is laid out once
        for block in self._blocks():
            self._style_block(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._style_table(frame)
        changes.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def top_of(self, anchor: str) -> int:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                return round(self.document().documentLayout().blockBoundingRect(block).top()) - GAP
        return 0

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _style_block(self, block: QTextBlock) -> None:
        cursor, style = QTextCursor(block), block.blockFormat()
        if style.headingLevel():
            style.setTopMargin(20)
            style.setBottomMargin(6)
        elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            style.setBackground(QColor(colours().window))
            style.setNonBreakableLines(False)
        elif block.text() == "\ufffc":  # a screenshot, which is wider than the page
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
            self._shrink_picture(cursor.charFormat().toImageFormat().name())
        elif not cursor.currentTable():
            style.setLineHeight(115, style.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(style)

    @staticmethod
    def _style_table(table: QTextTable) -> None:
        style = table.format()
        style.setBorderBrush(QColor(colours().border))
        style.setBorderStyle(style.BorderStyle.BorderStyle_Solid)
        style.setBorderCollapse(True)
        style.setCellPadding(TIGHT + 1)
        style.setTopMargin(TIGHT)
        style.setBottomMargin(GAP)
        table.setFormat(style)

    def _shrink_picture(self, name: str) -> None:
        """The browser's own scaling is too coarse to read."""
        sharpness, document = self.devicePixelRatioF(), self.document()
        picture = QImage(str(DOCS / name)).scaledToWidth(
            round(_PICTURE_WIDTH * sharpness), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(sharpness)
        document.addResource(
            QTextDocument.ResourceType.ImageResource, document.baseUrl().resolved(QUrl(name)), picture
        )


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Precedent help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = page
        self._visited: list[tuple[str, int]] = []  # each page, and how far it was scrolled
        self.contents, self.text = QListWidget(), ManualPage()
        self.contents.setAccessibleName("Pages")
        self._items = {name: self._list(title, name) for title, name in contents()}
        self.back = button("Back", self._go_back, "The page that you were reading before", "link")
        self.back.setAutoDefault(False)
        QShortcut(QKeySequence.StandardKey.Back, self).activated.connect(self.back.click)
        pages = Card(row(self.back, STRETCH), self.contents, margin=6)
        self.setLayout(column(split((pages, 230), (Card(self.text, margin=6), 800)), margin=MARGIN))
        self.resize(1060, 640)
        self.text.setFocus()
        self._show(page)
        self.contents.currentItemChanged.connect(self._choose)
        self.text.anchorClicked.connect(self._follow)
        theme().changed.connect(self._restyle)

    def _list(self, title: str, page: str) -> QListWidgetItem:
        item = QListWidgetItem(title, self.contents)
        item.setData(_PAGE, page)
        if not page:
            font = item.font()
            font.setBold(True)
            item.setFont(font)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item

    def _place(self) -> tuple[str, int]:
        return self.page, self.text.verticalScrollBar().value()

    def _choose(self, item: QListWidgetItem) -> None:
        if item.data(_PAGE) != self.page:
            self._follow(QUrl(item.data(_PAGE)))

    def _follow(self, link: QUrl) -> None:
        """Only to other pages: the app never goes online."""
        page = link.path().removesuffix(".md") or self.page
        if link.isRelative() and page in self._items:
            self._visited.append(self._place())
            self._show(page)
            self.text.verticalScrollBar().setValue(self.text.top_of(link.fragment()))

    def _go_back(self) -> None:
        self._show(*self._visited.pop())

    def _restyle(self) -> None:
        self._show(*self._place())

    def _show(self, page: str, scrolled: int = 0) -> None:
        self.page = page
        self.contents.setCurrentItem(self._items[page])
        self.back.setEnabled(bool(self._visited))
        self.text.show_page(page)
        self.text.document().size()  # finishes the layout, so that all of the page can be scrolled to
        self.text.verticalScrollBar().setValue(scrolled)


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
