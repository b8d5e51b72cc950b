"""An adaptation that is registered in one place is found everywhere."""

import html
import json

import pytest
from PySide6.QtCore import Qt

from engine import InputError
from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.cli import run_command
from engine.estimation.forecaster import Forecaster
from engine.recipe import ADAPTATIONS, Recipe
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT
from engine.storage.archive import open_project, save_project
from resources import EXAMPLE
from see_gui.recipe.editor import RecipeEditor
from see_gui.recipe.strip import RecipeStrip
from see_gui.report.project_report import project_report
from see_gui.report.writing import as_html

DESCRIPTION = "The estimate is the largest effort among the analogues."


@pytest.fixture
def _toy(register):
    largest = weighted_mean(lambda found, effort: 1.0 * (effort == effort.max()))
    register(ADAPTATIONS, "largest", Adaptation("Worst case", DESCRIPTION, largest))


@pytest.mark.usefixtures("_toy")
def test_it_is_in_the_window_the_report_and_a_saved_project(example, tmp_path, capsys, monkeypatch):
    strip = example.window.findChild(RecipeStrip)
    strip.choice.choose(Recipe())
    strip.advanced.click()
    choice = example.window.findChild(RecipeEditor).forms["Retrieval and adaptation"].controls["adaptation"]
    choice.setCurrentText("Worst case")
    example.settle()
    project = example.document.project
    assert project.recipe == Recipe(adaptation="largest")
    assert DESCRIPTION in choice.currentData(Qt.ItemDataRole.ToolTipRole)
    assert strip.summary.text().endswith("worst case")

    report = project_report(project, project.planned[0], Forecaster.fit(project), None, Memo(), SILENT)
    assert DESCRIPTION in html.unescape(as_html(report))

    save_project(project, path := tmp_path / "toy.precedent")
    assert open_project(path).recipe.adaptation == "largest"
    assert run_command(["estimate", str(path), str(EXAMPLE), "--json"]) == 0
    for estimate in json.loads(capsys.readouterr().out)["estimates"]:
        assert estimate["effort"] == pytest.approx(max(one["effort"] for one in estimate["analogues"]))

    with monkeypatch.context() as without_it:
        without_it.delitem(ADAPTATIONS._entries, "largest")
        with pytest.raises(InputError, match='no adaptation "largest"'):
            open_project(path)


@pytest.mark.usefixtures("_toy")
def test_it_is_on_the_command_line(tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_command(["evaluate", "--help"])
    assert "largest" in capsys.readouterr().out
    (history := tmp_path / "history.csv").write_text("Size,Effort\n10,100\n20,300\n30,600\n90,900\n")
    command = ["evaluate", str(history), "--recipes", "median", "--split", "leave-one-out", "--json"]
    assert run_command([*command, "--adaptation", "largest"]) == 0
    errors = {one["recipe"]: one["mae"] for one in json.loads(capsys.readouterr().out)["results"]}
    assert errors["custom"] == (800 + 600 + 300 + 300) / 4
    assert run_command([*command, "--adaptation", "smallest"]) == 2
    assert "largest" in capsys.readouterr().err
