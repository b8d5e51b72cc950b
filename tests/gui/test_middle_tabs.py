import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine import read_table
from engine.cases import editing
from engine.evaluation.plans import SHAP_MIXUP_PAPER
from engine.recipe import RECIPES, Mixup, Recipe, Search, Weighting
from see_gui.recipe import settings
from see_gui.tabs.augmentation.tab import AugmentationTab
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.evaluation.tab import EvaluationTab
from see_gui.tabs.selection.tab import SelectionTab


def test_every_parameter_of_a_recipe_is_in_the_window_with_a_tooltip():
    shown = [
        *settings.FEATURES,
        *settings.MIXUP,
        *settings.WEIGHTS,
        *settings.SIMILARITY,
        *settings.RETRIEVAL,
    ]
    nested = {"search": Search, "mixup": Mixup, "weighting": Weighting}
    fields = {f"{name}.{field}" for name, kind in nested.items() for field in kind.__struct_fields__}
    in_the_feature_grid = {"features", "search.pinned", "search.barred"}
    assert {one.path for one in shown if one.tip} == (fields | set(Recipe.__struct_fields__)) - set(
        nested
    ) - in_the_feature_grid


def test_shap_weights_are_shown_adopted_and_explain_the_estimate(example, tmp_path):
    view = example.tab(SelectionTab).pages.show_page("SHAP weights")
    view.page.button.click()
    example.settle()
    table = view.analysis.result.table
    assert (table["Feature"][0], table["Weight"].sum()) == ("Function points", pytest.approx(1))
    assert table.set_index("Feature")["Weight"]["Sponsor"] < table["Weight"][0] / 5
    assert {"Mean error", "CRM rewrite"} < set(view.changes.source.frame.iloc[:, 0])
    assert all(chart.plot.items for chart in view.charts[:3])
    example.answers.append(tmp_path / "weights.xlsx")
    view.export.click()
    view.use.click()
    example.settle()
    assert read_table(tmp_path / "weights.xlsx", sheet="Weights")["Weight"].tolist() == pytest.approx(
        table["Weight"].tolist()
    )
    assert example.document.project.recipe.weighting == Weighting(kind="magnitude")
    assert "The recipe now uses these weights" in example.window.banner.text


def test_augmentation_shows_synthetic_cases_and_says_whether_they_help(example):
    tab = example.tab(AugmentationTab)
    tab.page.button.click()
    tab.form.controls["mixup.multiple"].setValue(2)
    example.settle()
    assert (tab.table.view.source.rowCount(), len(example.document.cases)) == (160, 80)
    tab.plane.across.choose("Integrations")
    tab.plane.hovered.emit(5)
    found = tab.augmented.result
    parents = found.values("Integrations")[0][found.synthetic.parents[5]]
    assert np.array_equal(tab.plane.links.getData()[0][[0, 2]], parents)
    tab.check.click()
    example.settle()
    assert tab.answer.message.text().startswith(("No.", "Not clearly."))
    tab.form.controls["mixup.kind"].choose("classic")
    assert tab.answer.isHidden()
    assert any(one.name.startswith("Synthetic: ") for one in example.tab(EstimationTab).estimate.analogues)


def test_evaluation_ranks_exports_goes_stale_and_sets_the_recipe(example, tmp_path):
    tab = example.tab(EvaluationTab)
    tab.customise.click()
    dialog = example.dialog()
    for place in range(dialog.methods.count()):
        item = dialog.methods.item(place)
        is_wanted = item.text() in ("The current recipe", "Plain analogy", "The median")
        item.setCheckState(Qt.CheckState.Checked if is_wanted else Qt.CheckState.Unchecked)
    dialog.protocol.controls["scheme"].choose("condition")
    dialog.condition.column.choose("Started")
    dialog.condition.test.choose("below")
    dialog.condition.values.setEditText("2010")
    dialog.ok.click()
    assert "fewer than 3 to train on" in dialog.problem.text()
    dialog.condition.values.setEditText("2022")
    dialog.ok.click()
    example.settle()
    assert tab.found.cases == (example.document.cases.years >= 2022).sum()
    assert tab.verdict.message.text().startswith("Recommended is the most accurate")
    example.answers.append(tmp_path / "evaluation.xlsx")
    tab.export.click()
    example.settle()
    assert read_table(tmp_path / "evaluation.xlsx", sheet="Ranking")["MAE"][0] == pytest.approx(
        tab.found.scores[0].metrics.mae
    )
    tab.ranking.table.selectRow([one.name for one in tab.found.scores].index("analogy"))
    tab.ranking.use.click()
    assert example.document.project.recipe == RECIPES["analogy"]
    assert (tab.stale.isVisible(), tab.verdict.isVisible()) == (True, False)


def test_the_ablation_is_a_preset(example):
    table = example.tab(EvaluationTab)
    example.document.edit_cases("fewer", lambda cases: editing.delete_rows(cases, range(20, 80)))
    table.preset.choose(SHAP_MIXUP_PAPER)
    example.settle()
    assert table.ablation.isVisible()
    assert table.ablation.view.source.frame["Gain in"].tolist() == ["MSE", "MAE", "MMRE", "MdMRE", "Pred(25)"]


def test_a_recipe_can_be_named_and_chosen_again(example):
    strip = example.window.workspace.strip
    strip.advanced.click()
    editor = example.dialog()
    editor.forms["Retrieval and adaptation"].controls["k"].setValue(7)
    editor.save.click()
    for name in ("MASE", "Seven"):
        example.dialog().text.setText(name)
        example.dialog().ok.click()
    ours = example.document.project.recipe
    strip.choice.choose(RECIPES["analogy"])
    strip.choice.choose(ours)
    assert (strip.choice.currentText(), list(example.document.project.saved_recipes)) == ("Seven", ["Seven"])
