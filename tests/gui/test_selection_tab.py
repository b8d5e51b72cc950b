from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt

from engine import read_table, select_features
from engine.cases import editing
from engine.recipe import Search
from see_gui.tabs.selection.tab import SelectionTab
from tests.data import full_of_ties

PAPERS = "The MASE paper's front"


@pytest.fixture
def view(example):
    view = example.tab(SelectionTab).pages.show_page(PAPERS)
    view.page.button.click()
    example.settle()
    return view


def test_the_front_is_explored_by_click_and_key(example, view, qtbot):
    training, front = example.document.cases.training, view.found.selection.front
    assert front == select_features(training.features, training.effort).front
    assert (view.features, set(view.found.baselines)) == (
        view.found.suggestion.features,
        {"nofs", "fsfs", "bsfs", "sofs"},
    )
    spot = view.chart.view.mapFromScene(view.chart.plot.vb.mapViewToScene(QPointF(1, front[0].error)))
    qtbot.mouseMove(view.chart.view.viewport(), spot)
    qtbot.mouseClick(view.chart.view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert view.features == front[0].features
    qtbot.keyClick(view.chart, Qt.Key.Key_Right)
    example.settle()
    assert view.detail.result.subset.features == front[1].features
    assert view.detail.result.metrics.mmre == pytest.approx(front[1].error)


def test_a_ticked_subset_is_scored_and_can_be_used_and_undone(example, view):
    before = example.document.project.recipe
    view.choose(("Function points",))
    view.grid.source.setData(view.grid.source.index(7, 0), Qt.CheckState.Checked)
    example.settle()
    assert view.card.title.text() == "2 features, your own"
    assert view.chart.current.error == view.detail.result.metrics.mmre
    assert "Headline will say" in view.card.table.source.frame.iloc[:, 0].tolist()
    view.card.use.click()
    example.settle()
    assert example.document.project.recipe.features == ("Function points", "Sponsor")
    assert "the mean error goes from" in example.window.banner.text
    example.menu("Undo")
    assert example.document.project.recipe == before


def test_barring_searches_again_and_barring_all_is_explained(example, view):
    view.grid.selectRow(0)
    view.rules["Bar"].click()
    example.settle()
    assert all("Function points" not in one.features for one in view.found.selection.front)
    view.grid.selectAll()
    view.rules["Bar"].click()
    example.settle()
    assert "Every feature is barred" in example.window.banner.text


def test_a_front_is_saved_exported_and_goes_stale(example, view, launch, tmp_path):
    example.answers.extend([tmp_path / "front.xlsx", tmp_path / "p.precedent"])
    view.export.click()
    example.menu("Save")
    assert read_table(tmp_path / "front.xlsx", sheet="Front")["Size"].tolist() == [
        len(one.features) for one in view.found.selection.front
    ]
    other = launch()
    other.window.files.open_path(tmp_path / "p.precedent")
    reopened = other.tab(SelectionTab).pages.show_page(PAPERS)
    assert (reopened.found, reopened.stale.isVisible()) == (view.found, False)
    other.document.edit_cases("exclude", lambda cases: editing.exclude_rows(cases, [0], "why"))
    assert reopened.stale.isVisible()
    other.menu("Undo")
    assert not reopened.stale.isVisible()


def test_the_front_grows_live_and_cancel_keeps_it_and_a_proof_completes_it(user, qtbot):
    features, effort = full_of_ties(30, 18, 0)
    user.import_file(user.write("wide.csv", features.assign(Effort=effort).to_csv(index=False)))
    user.document.edit(
        "search", lambda project: replace(project, search=Search(generations=10_000, may_enumerate=False))
    )
    view = user.tab(SelectionTab).pages.show_page(PAPERS)
    view.page.button.click()
    qtbot.waitUntil(
        lambda: view.chart.found is not None and view.chart.found.selection.scored > 300, timeout=60_000
    )
    user.window.jobs.cancel("feature_search")
    user.settle()
    kept = user.document.project.results.feature_search
    assert not kept.selection.exact
    assert "stopped" in view.advice.message.text()
    view.prove.click()
    user.settle()
    assert view.found.selection.exact
    assert view.found.selection.front[-1].error <= kept.selection.front[-1].error


def test_small_errors_get_axis_labels_that_are_true(user):
    rows = [f"{size},{size % 7},{5_000 + 9 * size + 40 * (size % 3)}" for size in range(10, 50)]
    user.import_file(user.write("even.csv", "\n".join(["Function_points,Team_size,Effort", *rows])))
    view = user.tab(SelectionTab).pages.show_page(PAPERS)
    view.start_search()
    user.settle()
    assert view.chart.y_axis.tickStrings([0.015, 0.02, 0.025], 1, 0.005) == ["1.5%", "2%", "2.5%"]
    grid = view.grid.source
    assert {grid.text(grid.index(row, 0)) for row in range(2)} == {"Function points", "Team size"}
    assert "_" not in view.card.features.text()
