"""A history in money, with long column names, in the words and the room of a small window."""

from datetime import date
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage, QPainter

from engine.cases import editing
from engine.estimation.design_to_cost import CostOfScope
from engine.estimation.forecaster import Forecaster
from engine.estimation.movement import Movement, describe
from engine.estimation.plan import fit_for
from engine.estimation.what_if import WhatIf
from engine.evaluation.own_estimates import OwnEstimates
from engine.evaluation.splits import Split
from engine.project.actuals import record_actual
from engine.project.estimate import Driver, Estimate
from engine.project.ledger import ledger_table
from engine.project.planned import Override, PlannedProject
from engine.runtime.progress import SILENT
from engine.storage.archive import open_project, save_project
from see_gui.charts.chart import Chart
from see_gui.core.odds_sentences import against_p80
from see_gui.report.portfolio_report import portfolio_report
from see_gui.report.writing import as_html
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import project_from
from tests.gui.views import estimate_view

LANGUAGE, SIZE, LEGACY = "Primary_programming_language", "Functional_size", "Replaces_a_legacy_application"
PRICES = {2015 + n: 100 * 1.1**n for n in range(8)}


def history(count):
    random = np.random.default_rng(1)
    size, legacy = random.lognormal(5.5, 0.8, count).round(), np.arange(count) % 2
    return pd.DataFrame(
        {
            "Project": [f"Release {n}" for n in range(count)],
            "Year": 2015 + np.arange(count) % 8,
            SIZE: size,
            LANGUAGE: random.choice(["Microsoft Visual Basic", "Oracle Forms and Reports", "Java"], count),
            LEGACY: legacy,
            "Cost (EUR)": (3_000 * size * (1 + legacy) * random.lognormal(0, 0.2, count)).round(),
        }
    )


def planned(count):
    inputs = {SIZE: 250.0, LANGUAGE: "Java", LEGACY: 1.0}
    return project_from(history(count).to_csv(index=False)).with_more_planned(
        [
            PlannedProject("Portal", inputs),
            PlannedProject("Kiosk", inputs | {LEGACY: 0.0}),
            PlannedProject("Core", inputs | {SIZE: 40_000.0}),
        ]
    )


def opened(user, project):
    save_project(project, path := user.folder / "p.precedent")
    user.window.resize(1280, 720)
    user.window.files.open_path(path)
    return user.tab(EstimationTab)


def test_a_caution_about_the_history_is_said_once_and_a_project_s_own_in_words(user):
    view = opened(user, project := planned(6)).pages.show_page("Portfolio")
    user.settle()
    said, model, tables = view.cautions.message.text(), view.table.view.source, view.table.plan.tables()
    assert said.count("only 6 past projects") == 1
    assert said.endswith('weak guide to "Core" (beyond the history).')
    cells = [model.text(model.index(row, model.names.index("Cautions"))) for row in range(3)]
    assert cells == ["", "", "Beyond the history"]
    assert [one.to_csv().count("only 6 past projects") for one in tables.values()] == [0, 1, 0]
    page = as_html(portfolio_report(project, *fit_for(project, project.planned), SILENT))
    assert (page.count("only 6 past projects"), "weak guide to 1 of the 3" in page) == (1, True)
    save_project(user.document.project, path := user.folder / "again.precedent")
    stored = open_project(path).results.estimates["Core"]
    assert (stored.own_cautions[0], "only 6" in "".join(stored.history_cautions)) == (
        f'"{SIZE}" is higher than in any past project.',
        True,
    )


def axis_texts(chart):
    image = QImage(10, 10, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return [
            [(box, text) for box, _, text in axis.generateDrawSpecs(painter)[2]]
            for axis in (chart.x_axis, chart.y_axis)
        ]


def test_charts_name_things_in_words_and_no_label_runs_into_another(user):
    tab, seen = opened(user, planned(60)), set()

    def look(view):
        for _ in range(3):  # charts lay their axes out over several paints
            user.settle()
            user.window.grab()
        for chart in filter(Chart.isVisible, view.findChildren(Chart)):
            seen.update((chart.x_axis.labelText, chart.y_axis.labelText))
            for labels in axis_texts(chart):
                seen.update(text for _, text in labels)
                boxes = [box.adjusted(0, 1, 0, -1) for box, _ in labels]
                if labels and chart.x_axis.labelText:
                    assert not any(one.intersects(other) for one, other in combinations(boxes, 2)), labels

    for title in ("Estimate", "Odds", "Portfolio", "Trend", "What if"):
        look(view := tab.pages.show_page(title))
    view.feature.choose(LANGUAGE)
    look(view)
    look(cases := user.tab(CaseBaseTab))
    cases.plot.feature.choose(LANGUAGE)
    look(cases)
    assert {"Replaces a legacy application = Yes", "Primary programming language", "Functional size"} <= seen
    assert not [text for text in seen if "_" in text]


def test_no_number_in_a_table_is_cut_off_when_the_figures_grow(user):
    tab = opened(user, planned(60))
    table = estimate_view(tab).analogues.view
    tab.planned_list.select(2)
    user.settle()
    column = table.source.names.index("Adjusted")
    widest = max(
        table.fontMetrics().horizontalAdvance(table.source.text(table.source.index(row, column)))
        for row in range(9)
    )
    assert (table.source.frame["Adjusted"].min() > 1e7, table.columnWidth(column) >= widest + 20) == (
        True,
        True,
    )


@pytest.mark.parametrize("multiplies", [True, False])
def test_the_smallest_drivers_become_one_step_to_the_same_figure(multiplies):
    path = [100, 110, 330, 300, 150, 160]
    steps = tuple(Driver(name, None, *path[n : n + 2]) for n, name in enumerate("abcde"))
    estimate = Estimate(
        input_digest="",
        name="",
        effort=160,
        analogues=(),
        analogue_count=0,
        drivers=steps,
        drivers_multiply=multiplies,
    )
    found = estimate.leading_drivers(3)
    assert [one.name for one in found] == ["b", "d", "Everything else"]
    assert [one.after for one in found] == pytest.approx([300, 150, 160] if multiplies else [320, 170, 160])


def test_the_tornado_reaches_a_project_far_larger_than_the_usual():
    project = planned(60)
    first = WhatIf(Forecaster.fit(project), project.cases, project.planned[2]).tornado()[0]
    assert (first.name, first.ends[1][0]) == (SIZE, 40_000)


def priced(heading="Estimate"):
    """Every project cost a fifth more than its team said, in the money of its own year."""
    table = history(48).drop(columns=SIZE)
    table.insert(2, heading, table["Cost (EUR)"] / 1.2 * np.tile([0.75, 1, 1 / 0.75], 16))
    project = project_from(table.to_csv(index=False), effort="Cost (EUR)")
    return project.with_cases(editing.set_prices(project.cases, PRICES))


def test_a_price_index_moves_the_own_estimates_with_the_actuals():
    project = priced()
    estimate = Forecaster.fit(project).estimate(project, PlannedProject("New", {"Estimate": 1e6}))
    assert estimate.findings[0].startswith("Your teams run 20% over")
    assert estimate.effort == pytest.approx(1.2e6, rel=0.1)
    own = OwnEstimates.of(project.cases, [Split(0, np.arange(24), np.arange(24, 48))])
    assert np.median(own.actual / own.given) == pytest.approx(1.2)


def test_a_price_index_moves_every_input_that_is_money():
    cases = priced("Licences (EUR)").cases
    moved = cases.training.features["Licences (EUR)"] / cases.frame["Licences (EUR)"]
    assert moved.to_numpy() == pytest.approx(1.1 ** (2022 - cases.frame["Year"].to_numpy()))


def test_the_ledger_shows_an_actual_as_it_was_recorded():
    project = priced().with_more_planned([PlannedProject("Late", notes="Fixed price")])
    project = record_actual(project, 0, 500_000, date(2020, 6, 1))
    assert ledger_table(project.ledger, project.finished, project.cases)["Actual"].tolist() == [500_000]


def test_an_index_that_starts_late_says_what_it_leaves_out(user):
    tab = opened(user, planned(48))
    tab.revisions["Units, cost and prices…"]()
    assert user.dialog().prices.isVisible()
    user.dialog().prices.setPlainText("2020 100\n2022 110")
    user.dialog().ok.click()
    user.settle()
    assert "leave out 30 past projects" in user.window.banner.text
    assert "at the prices of 2022" in estimate_view(tab).headline.basis.text()


def test_a_scenario_is_compared_with_the_estimate_and_not_with_its_override(user):
    project = planned(40)
    tab = opened(user, project.with_planned(0, replace(project.planned[0], override=Override(9e6, "A bid"))))
    tab.planned_list.add_scenario()
    view = tab.pages.show_page("What if")
    user.settle()
    table = view.scenarios.view.source.frame.set_index(" ")
    assert table.loc[["Against the first", "Override"]].to_numpy().tolist() == [
        ["×1.00"] * 2,
        ["9,000,000", ""],
    ]


def test_a_budget_beyond_the_chart_is_read_out_as_itself(user):
    view = opened(user, planned(40)).pages.show_page("Odds")
    user.settle()
    view.budget.editor.textEdited.emit("90M")
    user.settle()
    assert view.curve.read_out.toPlainText() == "over 99% within\n90M EUR"


def test_a_budget_buys_no_scope_where_size_does_not_move_the_estimate():
    table = pd.DataFrame(
        {SIZE: [45, 14, 61, 76, 78, 51, 70], "Cost (EUR)": [174, 687, 1492, 539, 341, 941, 1268]}
    )
    project = project_from(table.to_csv(index=False))
    assert CostOfScope.of(Forecaster.fit(project), project.cases, PlannedProject("New")) is None


def test_a_move_is_said_once_and_a_huge_one_as_a_multiple():
    moves = [Movement("A", 2, 40, 2), Movement("B", 100, 110, 88), Movement("C", 100, 90, None)]
    assert describe(moves) == (
        '3 estimates moved: "A" is up 20 times since its commitment, "B" is up 10% (up 25% since its commitment) '
        'and "C" is down 10%.'
    )


def test_the_case_base_writes_cents_in_full_and_a_project_s_number_plainly(user):
    table = history(12).assign(**{"Project": 22_830 + np.arange(12), "Cost (EUR)": np.arange(12) + 12_000.5})
    opened(user, project_from(table.rename(columns={"Project": "Project ID"}).to_csv(index=False)))
    model = user.tab(CaseBaseTab).table.source
    assert [model.text(model.index(0, column)) for column in (0, 5)] == ["22830", "12,000.50"]


@pytest.mark.parametrize("inputs", [{}, {SIZE: 77.0}])
def test_a_recorded_project_counts_once_when_the_next_file_has_it_at_its_real_size(inputs):
    table = history(20)
    project = project_from(table.iloc[:19].to_csv(index=False))
    project = project.with_more_planned([PlannedProject("Release 19", inputs)])
    project = record_actual(project, 0, table["Cost (EUR)"].iloc[19], date(2027, 1, 4))
    frame = project_from(table.to_csv(index=False), project).cases.frame
    for name in ("Year", SIZE, "Cost (EUR)"):
        assert frame[name].tolist() == table[name].tolist()


def test_a_shortfall_adds_up_with_the_figures_beside_it(launch):
    said = [against_p80("budget", 2_084 - budget, 2_084, "h") for budget in (1_800, 2_110)]
    assert said == [
        "The budget is 300 h short of the P80 of 2,100.",
        "The budget is 30 h above the P80 of 2,080.",
    ]


def test_the_total_and_the_contingency_add_up_to_the_p80_as_shown(user):
    project = planned(40)
    view = opened(user, project.without_planned(2)).pages.show_page("Portfolio")
    user.settle()
    texts = (
        view.number.text(),
        *(view.figures.values[name].text() for name in ("Contingency", "P80 budget")),
    )
    total, contingency, p80 = (float(text.split()[0].replace("M", "e6").replace("k", "e3")) for text in texts)
    assert total + contingency == pytest.approx(p80)
    assert view.curve.read_out.toPlainText().split()[2] == texts[2]
