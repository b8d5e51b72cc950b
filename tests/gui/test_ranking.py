from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from engine import read_table
from engine.analyses.adoption import advise
from engine.analyses.evaluation import evaluation_digest, evaluation_tables
from engine.cases import editing
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.plans import EvaluationPlan
from engine.evaluation.scores import rank_trials
from engine.evaluation.splits import Protocol
from engine.evaluation.trials import Trial
from engine.importing.example import example_project
from engine.recipe import RECIPES
from see_gui.tabs.evaluation.ranking import gains_table
from see_gui.tabs.evaluation.tab import EvaluationTab

ACTUAL = np.full(30, 100.0)
GOOD, BAD, WORST = (np.full(30, miss) for miss in (10.0, 50.0, 80.0))
LEVEL = GOOD + np.linspace(-4, 4.5, 30)  # closer about as often as not


def evaluated(misses, optimistic=(), is_finished=True):
    project = replace(example_project(), plan=EvaluationPlan(methods=tuple(misses)))
    trials = {name: Trial.of(ACTUAL, (ACTUAL + one)[None]) for name, one in misses.items()}
    return project, Evaluation(
        input_digest=evaluation_digest(project),
        protocol="",
        cases=30,
        scores=rank_trials(trials, optimistic, slice(0)),
        names=(),
        actual=(),
        is_finished=is_finished,
    )


@pytest.mark.parametrize(
    ("misses", "chosen", "words", "offered", "is_advised"),
    [
        ({"analogy": GOOD, "recommended": BAD}, None, "by more than chance", "analogy", True),
        ({"analogy": GOOD, "recommended": LEVEL}, None, "no reason to switch", "analogy", False),
        ({"recommended": GOOD, "analogy": BAD}, None, "already use the best recipe", None, False),
        ({"recommended": GOOD, "analogy": BAD}, 1, "missed by more", "analogy", False),
        ({"atlm": GOOD, "recommended": LEVEL}, None, "told apart from the yardstick", None, False),
        ({"atlm": GOOD, "mase": LEVEL, "recommended": BAD}, None, "only a yardstick", "mase", True),
        ({"atlm": GOOD, "mase": LEVEL, "recommended": BAD}, 0, "only a yardstick", None, False),
        ({"atlm": GOOD, "mase": BAD, "recommended": WORST}, None, "both are clearly behind", "mase", False),
        ({"analogy": GOOD, "median": BAD}, None, "was not in this comparison", "analogy", False),
    ],
)
def test_the_advice(misses, chosen, words, offered, is_advised):
    project, found = evaluated(misses)
    advice = advise(project, found, None if chosen is None else found.scores[chosen])
    assert words in advice.reason
    assert (advice.recipe, advice.is_advised) == (RECIPES.get(offered), is_advised)


def test_a_flattered_unfinished_or_stale_win_is_not_advised():
    misses = {"analogy": GOOD, "recommended": BAD}
    assert not advise(*evaluated(misses, optimistic=["analogy"])).is_advised
    assert advise(*evaluated(misses, is_finished=False)).recipe is None
    project, found = evaluated(misses)
    assert advise(replace(project, seed=1), found).recipe is None


@pytest.fixture
def tab(example):
    plan = EvaluationPlan(protocol=Protocol(repeats=1), methods=("current", "recommended", "median"))
    example.document.edit("set up", lambda one: replace(one, recipe=RECIPES["analogy"], plan=plan))
    tab = example.tab(EvaluationTab)
    tab.start()
    example.settle()
    return tab


def shown(table):
    return [name for place, name in enumerate(table.source.names) if not table.isColumnHidden(place)]


def test_it_opens_on_three_plain_columns_and_exports_them_all(example, tab, tmp_path):
    table = tab.ranking.table
    assert shown(table) == ["Method", "Average miss (hours)", "Within 25%", "Against the best"]
    assert table.source.frame["Against the best"].tolist() == ["The best", "Clearly worse", "Clearly worse"]
    example.answers.append(tmp_path / "out.xlsx")
    tab.export.click()
    example.settle()
    tab.ranking.more.click()
    exported = read_table(tmp_path / "out.xlsx", sheet="Ranking")
    assert {"MAE", "p", "MMRE", "Pred(25)", "Seconds"} < set(shown(table)) < set(exported)
    assert exported["MAE"].tolist() == pytest.approx(table.source.frame["Average miss (hours)"].tolist())
    assert all(table.source.tips[name] for name in table.source.names[1:])


def test_the_button_adopts_the_recipe_that_it_names_even_after_sorting(example, tab):
    table, use = tab.ranking.table, tab.ranking.use
    table.selectRow(2)
    assert not use.isVisible()
    table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert (use.isVisible(), use.text()) == (True, "Use Recommended")
    use.click()
    assert example.document.project.recipe == RECIPES["recommended"]
    assert "now Recommended" in example.window.banner.text


def test_stale_figures_are_not_adopted_and_take_no_unit(example, tab):
    example.document.edit_cases("fewer", lambda cases: editing.delete_rows(cases, [0]))
    assert (tab.ranking.use.isVisible(), shown(tab.ranking.table)[1]) == (False, "Average miss")
    assert "out of date" in tab.ranking.reason.text()


def test_the_export_of_a_stopped_comparison_says_so():
    for is_finished in (True, False):
        _, found = evaluated({"analogy": GOOD, "median": BAD}, is_finished=is_finished)
        said = " ".join(evaluation_tables(found)["Verdict"]["Verdict"])
        assert ("Not finished" in said) != is_finished


def test_a_gain_in_a_percentage_is_written_as_one(app):
    model = (table := gains_table()).source
    model.set_frame(pd.DataFrame({"Gain in": ["MAE", "MMRE", "Pred(25)"], "SHAP": [-239.6, 0.045, 1e-17]}))
    assert [model.text(table.model().index(row, 1)) for row in range(3)] == ["−240", "+4.5%", "0.0%"]
