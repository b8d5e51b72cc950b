from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, Qt

from engine import read_table
from engine.recipe import RECIPES
from see_gui.core import formats
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.selection.tab import SelectionTab


@pytest.fixture
def view(example):
    view = example.tab(SelectionTab).pages.currentWidget()
    view.page.button.click()
    example.settle()
    return view


def cells(table):
    return {row[0]: list(row[1:]) for row in table.source.frame.itertuples(index=False)}


def test_the_tab_answers_for_the_recipe_and_a_preview_comes_true(example, view, tmp_path):
    found, before = view.found, example.tab(EstimationTab).estimate
    assert found.all_features == pytest.approx(before.typical_error)
    assert "of your 8 inputs estimate" in view.advice.message.text()
    assert "Sponsor" not in view.features == found.suggested
    example.tab(SelectionTab)
    view.choose(found.points[1].features)
    example.settle()
    promised = cells(view.card.table)
    assert example.document.project.recipe == RECIPES["recommended"]
    example.answers.append(tmp_path / "front.xlsx")
    view.export.click()
    view.card.use.click()
    example.settle()
    assert (view.stale.isVisible(), view.card.use.isEnabled()) == (False, False)
    assert read_table(tmp_path / "front.xlsx", sheet="Front")["On unseen cases"][1] == pytest.approx(
        found.points[1].unseen.error
    )
    after = example.tab(EstimationTab).estimate
    assert promised["Headline will say"] == [formats.percent(one.typical_error) for one in (before, after)]
    assert [text.split()[0] for text in promised[after.name]] == [
        formats.amount(one.effort) for one in (before, after)
    ]
    example.tab(SelectionTab)
    view.choose(found.points[-1].features)
    view.card.use.click()
    assert example.document.project.recipe == RECIPES["recommended"]
    example.document.set_recipe("choose", RECIPES["analogy"])
    assert (view.stale.isVisible(), view.advice.isVisible()) == (True, False)


def test_two_points_are_compared_and_the_chart_zooms_with_its_labels_apart(example, view, qtbot):
    chart, points = view.chart, view.found.points
    suggested = view.features
    view.card.hold.click()
    spot = chart.view.mapFromScene(chart.plot.vb.mapViewToScene(QPointF(1, points[0].unseen.error)))
    qtbot.mouseMove(chart.view.viewport(), spot)
    qtbot.mouseClick(chart.view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    example.settle()
    assert cells(view.card.table)["Inputs"] == ["8", str(len(suggested)), "1"]
    assert view.card.difference.text().startswith("Only in A: ")
    qtbot.keyClick(chart, Qt.Key.Key_End)
    chart.grab()
    assert len(chart.labels.placed) == 4
    assert not any(one.intersects(other) for one, other in combinations(chart.labels.placed.values(), 2))
    whole = chart.plot.vb.viewRect()
    qtbot.keyClick(chart, Qt.Key.Key_Plus)
    qtbot.keyClick(chart, Qt.Key.Key_Left)
    assert chart.plot.vb.viewRect().width() == pytest.approx(0.7 * whole.width())
    chart.whole.click()
    assert chart.plot.vb.viewRect() == whole
    view.card.hold.click()
    view.choose(("Sponsor",))
    example.settle()
    assert view.card.title.text() == "1 input, your own"
    assert chart.current.error > points[0].error


def test_the_pinned_names_leave_no_share_half_covered(example, view):
    grid = view.grid
    example.settle()
    edge, start = grid.columnWidth(0), grid.columnViewportPosition(2)
    assert start >= edge or start + grid.columnWidth(2) <= edge


def test_a_column_groups_all_its_thousands_or_none(example):
    table = example.tab(CaseBaseTab).table.source
    shown = {name: table.sample(table.names.index(name), 2) for name in ("Effort (hours)", "Function points")}
    assert (shown["Effort (hours)"][1], shown["Function points"][-1]) == ("1,770", "1159")
