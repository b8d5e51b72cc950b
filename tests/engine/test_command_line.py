import json
import math
import subprocess
import sys

import pytest

from engine import read_table
from engine.cli import is_command_line, run_command
from engine.importing.example import example_project
from engine.storage.archive import save_project
from resources import EXAMPLE
from tests.data import ROOT

HISTORY = "Project,Size,Team,Effort\nA,10,x,100\nB,20,x,200\nC,30,y,600\nD,90,y,900\nE,40,y,\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in ({"history": HISTORY, "new": "TEAM;size\nX;12\n"} | files).items():
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        status, printed = run_command(list(map(str, arguments))), capsys.readouterr()
        return (
            status,
            json.loads(printed.out) if "--json" in arguments and not status else printed.out,
            printed.err,
        )

    return run


def test_inspect(run):
    _, found, _ = run("inspect", "history.csv", "--json")
    assert (found["rows"], found["usable"], found["effort"]) == (5, 4, "Effort")
    assert [(c["kind"], c["role"], c["missing"], c.get("mean")) for c in found["columns"]] == [
        ("text", "name", 0, None),
        ("number", "feature", 0, 38),
        ("category", "feature", 0, None),
        ("number", "effort", 1, 450),
    ]
    assert "4 of 5 rows can be used" in run("inspect", "history.csv")[1]


def test_estimate_matches_columns_whatever_their_case_and_order(run):
    (estimate,) = run("estimate", "history.csv", "new.csv", "--recipe", "analogy", "--json")[1]["estimates"]
    assert estimate["effort"] == pytest.approx(300)
    assert [(one["name"], one["effort"]) for one in estimate["analogues"]] == [
        ("A", 100),
        ("B", 200),
        ("C", 600),
    ]
    assert "New project 1: 300" in run("estimate", "history.csv", "new.csv", "--recipe", "analogy")[1]


def test_a_project_file_brings_its_recipe_and_says_that_it_is_synthetic(run, tmp_path):
    project = example_project()
    save_project(project.with_recipe(project.recipe.changed(k=5)), tmp_path / "p.precedent")
    _, found, _ = run("estimate", "p.precedent", EXAMPLE, "--json")
    assert (len(found["estimates"]), len(found["estimates"][0]["analogues"]), found["synthetic"]) == (
        80,
        5,
        True,
    )


def test_select(run):
    _, found, _ = run("select", EXAMPLE, "--pin", "language", "--bar", "Type", "--honest", "--json")
    assert found["exact"]
    assert [one["features"] for one in found["front"][:2]] == [["Language"], ["Function points", "Language"]]
    assert found["suggested"] in [one["features"] for one in found["front"] if one["honest_error"] > 0]
    assert "all 255 subsets" in run("select", EXAMPLE)[1]


def test_estimates_come_with_ranges_and_can_be_checked_by_hand(run):
    _, found, _ = run(
        "estimate", EXAMPLE, "new.csv", "--json", "--export", "out.csv", new="Function points\n200\n900\n"
    )
    for one in found["estimates"]:
        assert one["p10"] < one["effort"] < one["expected"] < one["p80"] < one["p90"]
        assert math.prod(
            case["adjusted_effort"] ** case["weight"] for case in one["analogues"]
        ) == pytest.approx(one["effort"])
    assert found["total"]["p80"] < sum(one["p80"] for one in found["estimates"])
    assert read_table("out.csv")["Expected"].sum() == pytest.approx(found["total"]["expected"])


def test_evaluate_one_history_and_across_several(run):
    # By hand: leaving out each of 100, 200, 600 and 900, the medians of the rest are 600, 600, 200 and 200.
    _, found, _ = run("evaluate", "history.csv", "--recipes", "median", "--split", "leave-one-out", "--json")
    assert [(one["recipe"], one["mae"], one["pred25"]) for one in found["results"]] == [("median", 500, 0)]
    _, found, _ = run(
        "evaluate", EXAMPLE, EXAMPLE, "--recipes", "median, Recommended", "--order-by", "started", "--json"
    )
    assert ([one["recipe"] for one in found["across"]], len(found["results"])) == (
        ["recommended", "median"],
        4,
    )
    assert (
        "where Integrations is below 4"
        in run("evaluate", EXAMPLE, "--recipes", "analogy", "--train-on", "integrations<4")[1]
    )


def test_roles_and_effort_can_be_named(run):
    _, found, _ = run("inspect", "history.csv", "--effort", "size", "--role", "team=ignored", "--json")
    assert (found["effort"], found["columns"][2]["role"]) == ("Size", "ignored")


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        ([], {"history": ""}, "history.csv: The file is empty"),
        ([], {"history": HISTORY.replace("Effort", "Other")}, "No column looks like the effort"),
        ([], {"history": "Size,Effort\n1,5\n2,0\n3,9\n"}, "at least 3 past projects"),
        (
            [],
            {"history": HISTORY.replace("20,", "twenty,")},
            'Row 3, column "Size": "twenty" is not a number',
        ),
        ([], {"new": "Size,Team\nbig,x\n"}, 'new.csv: Row 2, column "Size"'),
        ([], {"new": "Colour,Age\nred,1\n"}, "new.csv: No column has the name"),
        (["--effort", "Cost"], {}, 'There is no column "Cost"'),
        (["--effort", "Team"], {}, 'Row 2, column "Team"'),
        (["--recipe", "magic"], {}, 'no recipe "magic"'),
        (["--nonsense"], {}, "unrecognized arguments"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(run, arguments, files, message):
    status, printed, error = run("estimate", "history.csv", "new.csv", *arguments, **files)
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert message in error


def test_files_go_to_the_window_and_commands_never_import_qt():
    assert [is_command_line(a) for a in ([], ["a.csv"], ["inspect"], ["--help"], ["insepct"])] == [
        False,
        False,
        True,
        True,
        True,
    ]
    code = "import sys, main; main.main(); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "estimate", EXAMPLE, EXAMPLE], cwd=ROOT, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("command", [("estimate", "history.csv", "new.csv"), ("evaluate", "history.csv")])
def test_an_export_never_replaces_an_input_or_takes_a_misleading_name(run, tmp_path, command):
    for target, reason in ((tmp_path / "history.csv", "would overwrite"), ("p.precedent", ".xlsx or .csv")):
        status, _, message = run(*command, "--export", target)
        assert status
        assert reason in message
        assert (tmp_path / "history.csv").read_text() == HISTORY


def test_a_test_share_means_hold_out(run):
    found = run("evaluate", EXAMPLE, "--recipes", "analogy", "--test-share", "0.5", "--json")[1]
    assert found["histories"][0]["protocol"].startswith("50% held out")
    assert "between 0 and 1" in run("evaluate", EXAMPLE, "--test-share", "30")[2]


def test_the_expected_value_fits_the_range_on_a_tiny_history(run):
    history = "Project,Size,Effort\nA,459,5868\nB,18,167\nC,147,775\n"
    (one,) = run("estimate", "history.csv", "new.csv", "--json", history=history)[1]["estimates"]
    assert one["expected"] >= 0.1 * one["p90"] + 0.1 * one["p80"] + 0.3 * one["effort"]
