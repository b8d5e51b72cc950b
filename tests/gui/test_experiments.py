import pytest

from engine import read_table
from engine.cases import editing
from engine.cases.filters import RowFilter
from engine.cases.schema import Role
from engine.evaluation.experiments.presets import EXPERIMENTS
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.evaluation.tab import EvaluationTab
from tests.data import projects


def history(user, name, seed):
    features, effort = projects(12, seed)
    return user.write(name, features[["size", "team"]].assign(Effort=effort).to_csv(index=False))


@pytest.fixture
def tab(user):
    user.import_file(history(user, "ours.csv", 0))
    return user.tab(EvaluationTab)


def run(user, tab, name):
    tab.preset.choose(name)
    for family, box in tab.experiments.form.families.items():
        box.setChecked(family == "xgboost")
    tab.experiments.run.click()
    user.settle()
    return tab.experiments


def test_every_experiment_is_a_preset_and_shows_each_table_and_figure(user, tab):
    for name in EXPERIMENTS:
        view = run(user, tab, name)
        assert (len(view.exhibits) > 1, view.notice.isVisible(), tab.page.isVisible()) == (True, False, False)
        for exhibit in view.exhibits:
            view.exhibit.choose(exhibit.caption)
            assert view.table.view.source.rowCount() == len(exhibit.table)
            assert view.chart.isVisible() == bool(exhibit.figure)
            assert not exhibit.figure or (view.chart.plot.items and b"<svg" in view.chart.drawing())
    assert user.window.minimumSizeHint().height() <= 720
    tab.preset.choose(user.document.project.plan)
    assert (tab.page.isVisible(), view.isVisible()) == (True, False)


def test_an_experiment_runs_over_several_files_is_exported_and_goes_stale(user, tab, tmp_path):
    tab.preset.choose("ablation")
    other = history(user, "theirs.csv", 1)
    user.answers.append([other, user.write("notes.csv", "a,b\nx,y\nz,w\n")])
    tab.experiments.form.add.click()
    user.settle()
    assert "notes.csv" in user.window.banner.text
    view, before = run(user, tab, "ablation"), other.read_bytes()
    user.answers.extend([other, tmp_path / "out.xlsx"])
    for _ in range(2):
        view.export.click()
        user.settle()
    assert other.read_bytes() == before
    assert read_table(tmp_path / "out.xlsx", sheet="2 Table 14")["Pairs"].tolist() == [2, 2, 12, 12, 12, 12]
    view.form.standardised.setChecked(False)
    assert (view.notice.isVisible(), view.export.isEnabled()) == (True, False)
    view.form.standardised.setChecked(True)
    assert not view.notice.isVisible()
    user.document.edit_cases("exclude", lambda cases: editing.exclude_rows(cases, [0], "why"))
    assert view.notice.isVisible()


def test_mase_takes_a_fixed_split(user, tab):
    tab.preset.choose("mase")
    form = tab.experiments.form
    form.is_fixed.setChecked(True)
    form.condition.column.choose("team")
    form.condition.test.choose("below")
    form.condition.values.setEditText("6")
    assert run(user, tab, "mase").exhibits[0].table["Split"].tolist() == [1] * 5
    form.condition.values.setEditText("1")
    assert tab.experiments.notice.isVisible()
    run(user, tab, "mase")
    assert "fewer than 3 to train on" in user.window.banner.text


def test_results_are_saved_with_their_settings_and_go_stale_with_a_newer_file(user, tab, launch, tmp_path):
    tab.preset.choose("augmentation")
    tab.experiments.form.add_file(history(user, "theirs.csv", 1))
    user.settle()
    tab.experiments.form.standardised.setChecked(False)
    before = run(user, tab, "augmentation").exhibits
    user.answers.append(tmp_path / "p.precedent")
    user.menu("Save")
    user = launch()
    user.window.files.open_path(tmp_path / "p.precedent")
    tab = user.tab(EvaluationTab)
    tab.preset.choose("augmentation")
    view = tab.experiments
    for old, new in zip(before, view.exhibits, strict=True):
        assert (old.caption, old.figure, old.table.equals(new.table)) == (new.caption, new.figure, True)
    assert (view.form.variant.families, view.form.variant.is_standardised) == (("xgboost",), False)
    assert ("also covers theirs" in view.notice.message.text(), view.export.isEnabled()) == (True, True)
    user.write("ours.csv", (tmp_path / "ours.csv").read_text() + "77,3,900\n")
    user.menu("Refresh")
    assert (view.notice.message.text()[:11], view.export.isEnabled()) == ("Out of date", False)


def test_a_fixed_split_goes_stale_with_its_column_even_if_that_is_no_feature(user, tab):
    user.document.edit_cases("ignore", lambda cases: editing.set_role(cases, ["team"], Role.IGNORED))
    tab.preset.choose("mase")
    form = tab.experiments.form
    form.is_fixed.setChecked(True)
    form.condition.show_condition(RowFilter("team", "below", ("6",)))
    assert not run(user, tab, "mase").notice.isVisible()
    model = user.tab(CaseBaseTab).table.source
    model.setData(model.index(0, model.names.index("team")), "55")
    assert user.tab(EvaluationTab).experiments.notice.isVisible()
    user.document.edit("rename", lambda project: project.with_column_renamed("team", "crew"))
    assert not form.is_fixed.isChecked()
