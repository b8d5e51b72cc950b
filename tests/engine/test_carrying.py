import pytest

from engine.cases import editing
from engine.cases.filters import RowFilter
from engine.cases.importing import import_cases
from engine.cases.schema import Role
from engine.errors import InputError
from engine.project.planned import Override, PlannedProject
from engine.project.project import Project
from engine.tables.delimited import split_text
from engine.tables.options import ReadOptions
from engine.tables.reader import interpret

HISTORY = """Project,Year,Type,Effort (hours),Cost (EUR)
A,2020,Mobile,10,100
B,2020,Mobille,20,200
C,2021,Mobile,30,300
D,2021,Web,40,400
"""
CASES = import_cases(interpret([split_text(HISTORY)], ReadOptions()), effort="Effort (hours)")
IN_MONEY = editing.set_role(CASES, ["Cost (EUR)"], Role.EFFORT)
INDEX = {2020: 100, 2021: 150}


def test_an_override_does_not_pass_to_another_effort_column():
    project = Project(CASES, planned=(PlannedProject("Next", override=Override(50, "New team")),))
    assert project.with_cases(editing.delete_rows(CASES, [0])).planned == project.planned
    (planned,) = project.with_cases(IN_MONEY).planned
    assert (planned.override, IN_MONEY.unit) == (None, "EUR")
    assert "50 hours: New team" in planned.notes


def test_inputs_and_filters_follow_a_merged_spelling():
    cases = editing.set_filters(CASES, [RowFilter("Type", "is", ("mobille",))])
    project = Project(
        cases, planned=(PlannedProject("Next", {"Type": "Mobille"}), PlannedProject("Odd", {"Type": "Kiosk"}))
    )
    merged = project.with_cases(editing.merge_levels(cases, "Type", {"Mobille": "Mobile"}))
    assert [one.inputs["Type"] for one in merged.planned] == ["Mobile", "Kiosk"]
    assert merged.cases.usable.tolist() == [True, True, True, False]


def test_a_price_index_applies_to_dated_money_only():
    priced = editing.set_prices(IN_MONEY, INDEX)
    assert priced.effort.tolist() == [150, 300, 300, 400]
    assert editing.set_role(priced, ["Effort (hours)"], Role.EFFORT).effort.tolist() == [10, 20, 30, 40]
    assert editing.delete_columns(priced, ["Year"]).effort.tolist() == [100, 200, 300, 400]
    with pytest.raises(InputError, match="in money"):
        editing.set_prices(CASES, INDEX)
    with pytest.raises(InputError, match="reach back"):
        editing.set_prices(IN_MONEY, {2030: 100})
