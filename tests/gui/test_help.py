"""The manual, as files and as the in-app help."""

import re

import pytest
from PySide6.QtCore import QUrl

from resources import DOCS
from see_gui.core.theme import DARK, theme
from see_gui.shell.help import HelpWindow, anchor_of, contents
from tests.data import ROOT

FILES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def prose(path):
    return re.sub(r"(?s)```.*?```", "", path.read_text(encoding="utf-8"))


def links(path):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.+?)\)", prose(path))
    ):
        yield path.parent / (target or path.name), anchor


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_link_anchor_and_picture_resolves(path):
    for target, anchor in links(path):
        assert target.exists()
        if anchor:
            assert anchor in map(anchor_of, re.findall(r"(?m)^#+ (.+)", prose(target))), target.name


def test_anchors_are_those_of_github():
    assert anchor_of("The papers' experiments") == "the-papers-experiments"
    assert anchor_of("1. Ranges, totals and cross-checks") == "1-ranges-totals-and-cross-checks"


def test_every_page_is_listed_once_and_every_picture_is_shown():
    assert sorted(page for _, page in contents() if page) == sorted(path.stem for path in DOCS.glob("*.md"))
    assert set(DOCS.glob("pictures/*")) <= {target for path in FILES for target, _ in links(path)}


@pytest.fixture
def manual(user):
    window = HelpWindow(user.window, "methods")
    window.show()
    user.settle()
    yield window
    window.close()


def top_line(manual):
    return (
        manual.text.cursorForPosition(manual.text.viewport().rect().adjusted(30, 16, 0, 0).topLeft())
        .block()
        .text()
    )


def test_a_link_leads_to_its_heading_and_back_returns(manual):
    manual.text.anchorClicked.emit(QUrl("#ranges"))
    assert top_line(manual) == "Ranges"
    manual.text.anchorClicked.emit(QUrl("import-rules.md#timesheets"))
    assert (manual.contents.currentItem().text(), top_line(manual)) == ("How files are read", "Timesheets")
    manual.back.click()
    assert (manual.contents.currentItem().text(), top_line(manual)) == ("Methods", "Ranges")
    manual.back.click()
    assert not manual.back.isEnabled()


def test_the_list_opens_every_page_and_no_link_leaves_the_manual(manual):
    for place, (_, page) in enumerate(contents()):
        if page:
            manual.contents.setCurrentRow(place)
            assert manual.text.toPlainText().startswith(prose(DOCS / f"{page}.md").partition("\n")[0][2:])
    last = manual.page
    manual.text.anchorClicked.emit(QUrl("mailto:methods"))
    assert manual.page == last


def test_an_open_page_follows_the_theme(manual):
    try:
        theme().choose("Dark")
        assert DARK.accent in manual.text.toHtml()
    finally:
        theme().choose("System")
