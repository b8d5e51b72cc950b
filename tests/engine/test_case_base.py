import runpy

import numpy as np
import pytest

from engine import InputError
from engine.cases import editing
from engine.cases.casebase import NO_EFFORT
from engine.cases.cells import PLAIN_STYLE
from engine.cases.filters import RowFilter
from engine.cases.health import check_health
from engine.cases.pasting import is_table_with_names, paste_cells
from engine.cases.schema import Role
from engine.importing.example import example_project
from engine.tables.options import Kind, ReadOptions
from resources import EXAMPLE
from tests.data import ROOT

PROJECT = example_project()
CASES = PROJECT.cases
EFFORT = "Effort (hours)"


def finding(cases, key):
    return next(one for one in check_health(cases) if one.key.startswith(key))


def test_the_example_is_what_its_script_makes_and_has_every_kind():
    assert runpy.run_path(ROOT / "packaging" / "make_example.py")["example_text"]() == EXAMPLE.read_text(
        encoding="utf-8"
    )
    assert {column.kind for column in CASES.columns} == set(Kind)
    assert CASES.is_synthetic


def test_rows_without_positive_effort_stay_but_are_counted_out():
    cases = editing.set_cells(CASES, [0, 1, 2], {EFFORT: ["", "0", "-40"]})
    assert (len(cases), len(cases.training.effort), cases.set_aside_counts) == (80, 77, {NO_EFFORT: 3})
    assert len(finding(cases, "no effort").remedy.apply(cases)) == 77


def test_an_edit_leaves_the_old_value_alone():
    before = CASES.frame.copy(deep=True)
    edited = editing.set_cells(
        CASES, [3], {"Language": ["rust"], "Function points": ["1.234,5"]}, ReadOptions(decimal=",")
    )
    assert edited.frame.loc[3, ["Language", "Function points"]].tolist() == ["rust", 1234.5]
    assert CASES.frame.equals(before)


def test_typed_values_take_the_known_spelling_or_label():
    cases = editing.set_levels(CASES, "Language", ["C#", "COBOL", "Java", "Python"], {"COBOL": "Mainframe"})
    cases = editing.set_cells(
        cases, [0, 1], {"Language": ["JAVA ", "mainframe"], "Platforms": ["web, batch", ""]}
    )
    assert cases.frame["Language"][:2].tolist() == ["Java", "COBOL"]
    assert cases.frame["Platforms"][0] == "Batch; Web"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda c: editing.set_cells(c, [4], {EFFORT: ["lots"]}),
            r'Row 5, column "Effort \(hours\)": "lots" is not a number',
        ),
        (lambda c: editing.set_cells(c, [0], {"Complexity": ["Purple"]}), "not on the scale"),
        (lambda c: editing.set_kind(c, ["Language"], Kind.NUMBER), 'Row 1, column "Language"'),
        (lambda c: editing.rename_column(c, "Type", "language"), "already is a column"),
        (lambda c: editing.set_role(c, ["Type", "Language"], Role.GROUP), "Only one column"),
        (lambda c: editing.set_filters(c, [RowFilter("Type", "above", ("1",))]), "has no order"),
    ],
)
def test_bad_edits_name_the_cause(edit, message):
    with pytest.raises(InputError, match=message):
        edit(CASES)


def test_changing_the_kind_there_and_back_loses_nothing():
    for name, kind in (
        ("Team experience (years)", Kind.CATEGORY),
        ("Started", Kind.TEXT),
        ("Platforms", Kind.CATEGORY),
    ):
        back = editing.set_kind(editing.set_kind(CASES, [name], kind), [name], CASES.column(name).kind)
        assert back.frame[name].equals(CASES.frame[name])


def test_the_fingerprint_changes_only_with_what_results_depend_on():
    assert (
        editing.set_cells(CASES, [0], {"Project": ["x"], "Duration (months)": ["99"]}).fingerprint
        == CASES.fingerprint
    )
    changed = [
        editing.set_cells(CASES, [0], {EFFORT: ["1"]}),
        editing.set_cells(CASES, [0], {"Type": ["Migration"]}),
        editing.exclude_rows(CASES, [5], "why not"),
        editing.set_role(CASES, ["Sponsor"], Role.IGNORED),
    ]
    assert len({cases.fingerprint for cases in [CASES, *changed]}) == 5


def test_planned_inputs_and_the_recipe_follow_their_columns():
    project = PROJECT.with_recipe(
        PROJECT.recipe.changed(features=("Type", "Integrations"))
    ).with_column_renamed("Type", "Work")
    project = project.with_cases(editing.set_kind(project.cases, ["Integrations"], Kind.CATEGORY))
    assert (project.planned[0].inputs["Work"], project.planned[0].inputs["Integrations"]) == (
        "New build",
        "5",
    )
    assert project.with_cases(editing.delete_columns(project.cases, ["Work"])).recipe.features == (
        "Integrations",
    )


def test_filters():
    frame = CASES.frame
    filters = [
        RowFilter("Started", "at least", ("2020",)),
        RowFilter("Platforms", "is", ("web",)),
        RowFilter("Complexity", "below", ("High",)),
    ]
    passes = [
        frame["Started"].dt.year >= 2020,
        frame["Platforms"].str.contains("Web"),
        frame["Complexity"].isin(["Low", "Medium"]),
    ]
    cases = editing.set_filters(CASES, filters)
    assert np.array_equal(cases.usable, np.all(passes, axis=0))
    assert cases.left_after_each_filter()[:3] == [80, passes[0].sum(), (passes[0] & passes[1]).sum()]


def test_pasting_grows_the_table_and_a_table_with_names_is_an_import():
    blank = editing.blank_history()
    pasted = paste_cells(blank, "A\t10\r\nB\t20\r\n", [11], [0], 1, PLAIN_STYLE)
    assert pasted.frame["Size"][11:].tolist() == [10, 20]
    assert is_table_with_names(blank, "Job\tPoints\nA\t10\n")
    assert not is_table_with_names(blank, "A\t10\nB\t20\n")
    with pytest.raises(InputError, match="room for 1"):
        paste_cells(blank, "1\t2", [0], [5], 1, PLAIN_STYLE)


@pytest.mark.parametrize(
    ("key", "spoil"),
    [
        ("outliers", lambda c: editing.set_cells(c, [7], {EFFORT: ["900000"]})),
        (
            "duplicates",
            lambda c: editing.set_cells(
                c, [0, 1], {"Project": ["Twin"] * 2, "Started": ["2020"] * 2, EFFORT: ["900"] * 2}
            ),
        ),
        ("spelling", lambda c: editing.set_cells(c, [0], {"Type": ["Enhancment"]})),
        ("gaps", lambda c: editing.set_cells(c, range(50), {"Sponsor": [""] * 50})),
        ("leak", lambda c: editing.set_role(c, ["Duration (months)"], Role.FEATURE)),
    ],
)
def test_each_finding_goes_away_with_its_remedy_or_when_dismissed(key, spoil):
    assert check_health(CASES) == []
    cases = spoil(CASES)
    found = finding(cases, key)
    for mended in (found.remedy.apply(cases), editing.dismiss(cases, found.key)):
        assert found.key not in [one.key for one in check_health(mended)]
