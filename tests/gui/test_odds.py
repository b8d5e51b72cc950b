"""Schedules, budgets, the portfolio and judgements, through the real widgets."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from engine.cases import editing
from engine.cases.schema import Role
from engine.project.planned import Terms
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.evaluation.tab import EvaluationTab
from tests.gui.views import estimate_view


def retype(user, qtbot, field, text):
    field.editor.selectAll()
    qtbot.keyClicks(field.editor, text)
    user.settle()


def page(user, title):
    view = user.tab(EstimationTab).pages.show_page(title)
    user.settle()
    return view


def test_the_schedule_line_comes_and_goes_with_the_durations(example):
    tab = example.tab(EstimationTab)
    schedule, outlook = estimate_view(tab).headline.schedule, tab.forecasting.outlook
    assert float(schedule.values["Duration"].text().removesuffix(" months")) == pytest.approx(
        outlook.duration.effort, rel=0.03
    )
    assert schedule.values["Average team"].text().endswith("people")
    assert {"Year", "Size", "Duration"} <= set(estimate_view(tab).analogues.view.source.names)
    example.document.edit_cases(
        "ignore", lambda cases: editing.set_role(cases, ["Duration (months)"], Role.IGNORED)
    )
    example.settle()
    assert (schedule.isVisible(), tab.estimate.effort) == (False, outlook.estimate.effort)
    odds = page(example, "Odds")
    assert [part.isVisible() for part in (odds.deadline, odds.cloud, odds.curve)] == [False, False, True]


def test_typing_and_dragging_a_budget_and_a_deadline(example, qtbot):
    odds = page(example, "Odds")
    outlook = odds.forecasting.outlook
    retype(example, qtbot, odds.budget, f"{outlook.efforts.at(0.8):.0f}")
    retype(example, qtbot, odds.deadline, f"{outlook.durations.at(0.5):.3f} months")
    chances = [int(one.text().rstrip("%")) for one in odds.figures.values.values()]
    assert (chances[:2], 40 < chances[2] <= 50) == ([80, 50], True)
    assert "This budget buys about 420 function points at P80." in odds.verdict.text()
    retype(example, qtbot, odds.start, "1 Feb 2027")
    assert "2027" in odds.schedule.values["Finish"].text()
    budget, deadline = outlook.balanced()
    odds.cloud.handle.setPos(float(odds.cloud.x_axis.place(deadline)), float(odds.cloud.y_axis.place(budget)))
    assert odds.figures.values["Both"].text() in ("69%", "70%", "71%")
    assert float(odds.budget.editor.text()) == pytest.approx(budget, rel=0.01)
    example.document.undo_stack.undo()
    assert odds.figures.values["Within budget"].text() == "80%"
    retype(example, qtbot, odds.budget, "plenty")
    assert ('"plenty"' in odds.problem.text(), odds.forecasting.planned.terms.budget) == (True, None)
    odds.forecasting.place = 1
    odds.forecasting.changed.emit()
    assert (odds.budget.editor.text(), odds.forecasting.planned.terms) == ("", Terms())


def test_ticks_priorities_dates_committing_and_exporting(example, qtbot, tmp_path):
    view = page(example, "Portfolio")
    model, small = view.table.view.source, view.plan.result.portfolio.outlooks[1]
    model.setData(model.index(1, 1), "1")
    retype(example, qtbot, view.budget, f"{small.efforts.at(0.9):.0f}")
    assert "only the first of the 2, Field service app" in view.verdict.text()
    model.setData(model.index(0, 0), Qt.CheckState.Unchecked, Qt.ItemDataRole.CheckStateRole)
    example.settle()
    assert view.chances.values["Within budget"].text() == "90%"
    model.setData(model.index(1, 0), Qt.CheckState.Unchecked, Qt.ItemDataRole.CheckStateRole)
    example.settle()
    assert view.verdict.text() == "Tick at least one project."
    for _ in range(2):
        example.document.undo_stack.undo()
    view.question.setCurrentIndex(1)
    retype(example, qtbot, view.capacity, "50")
    assert view.plan.result.backlog.weeks_at(0.5) == pytest.approx(
        view.plan.result.portfolio.total.at(0.5) / 50, rel=0.02
    )
    assert view.verdict.text().startswith("At 50 hours a week")
    view.commit.click()
    assert [one.target for one in example.document.project.ledger] == ["effort", "duration"] * 2
    example.settle()
    example.answers.extend([tmp_path / "all.xlsx", tmp_path / "all.html"])
    view.table.export_button.click()
    example.tab(EstimationTab).report.click()
    example.settle()
    assert pd.ExcelFile(tmp_path / "all.xlsx", engine="calamine").sheet_names == [
        "Estimates",
        "Total",
        "Inputs",
    ]
    assert "<h1>2 planned projects</h1>" in (tmp_path / "all.html").read_text(encoding="utf-8")
    record = page(example, "Track record")
    assert (record.figures.values["Committed"].text(), record.target.isVisible()) == ("2", True)
    assert example.window.minimumSizeHint().width() <= 1280


def test_a_judgement_without_any_history(user, tmp_path):
    user.menu("New history")
    tab = user.tab(EstimationTab)
    assert tab.page.is_empty
    tab.judge.click()
    dialog = user.dialog()
    for field, text in zip(
        (*dialog.efforts, *dialog.durations), ("900", "800", "2k", "2", "3", "6"), strict=True
    ):
        field.setText(text)
    dialog.ok.click()
    assert "must rise" in dialog.problem.text()
    dialog.efforts[0].setText("500")
    dialog.ok.click()
    user.settle()
    headline = estimate_view(tab).headline
    assert (headline.kind.text(), headline.number.text()) == ("Your judgement (50/50)", "800 hours")
    assert headline.schedule.values["Duration"].text() == "3 months"
    tab.commit.click()
    user.answers.append(tmp_path / "judged.html")
    tab.report.click()
    for title in ("What if", "Odds", "Trend", "Track record"):
        page(user, title)
    assert page(user, "Portfolio").number.text() == "800 hours"
    assert "three-point judgement" in (tmp_path / "judged.html").read_text(encoding="utf-8")
    assert user.document.project.ledger[0].recipe_name == "Judgement"


def test_the_trend_and_the_evaluation_of_durations(example):
    trend = page(example, "Trend")
    trend.by.choose("Language")
    example.settle()
    assert trend.sentence.text().startswith("The median effort of a function point")
    assert "for COBOL." in trend.sentence.text()
    tab = example.tab(EvaluationTab)
    tab.target.choose("duration")
    example.settle()
    assert sorted(tab.found.actual) == sorted(example.document.cases.frame["Duration (months)"])
    assert (tab.stale.isVisible(), tab.ranking.use.isVisible()) == (False, False)
