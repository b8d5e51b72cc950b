from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.cases import editing
from engine.cases.cells import PLAIN_STYLE
from engine.cases.pasting import paste_cells
from engine.project.conversions import Conversions
from engine.project.inputs import read_effort, read_typed
from engine.project.planned import Uncertain
from engine.storage.archive import open_project, save_project
from engine.tables.options import Kind, ReadOptions
from engine.units import effort_label, parse_unit, split_heading
from tests.data import drafted, project_from


def history(heading, cells=(10, 20, 45), effort="Actual effort"):
    return project_from(
        f"Project,{heading},{effort}\n"
        + "".join(
            f"{n},{cell},{7 + 3 * cell_n**2}\n"
            for cell_n, (n, cell) in enumerate(zip("ABC", cells, strict=True))
        )
    )


def in_hours(day, month):
    """Each spelling's worth, worked out apart from the engine."""
    groups = {
        1 / 3600: "s|seconds",
        1 / 60: "min|Minuten",
        1: "h|hours|Std.|часов|時間",
        day: "d|days|PT|j/h|person-days|人日|giorni uomo",
        5 * day: "w|weeks|semaines",
        day * month: "months|PM|Personenmonate|人月",
        12 * day * month: "years|man-years",
    }
    return [(spelling, worth) for worth, spellings in groups.items() for spelling in spellings.split("|")]


SCALED = [
    [("€", 1), ("EUR", 1), ("k€", 1e3), ("TEUR", 1e3), ("M€", 1e6), ("Mio. €", 1e6)],
    [("LOC", 1), ("KLOC", 1e3), ("KSLOC", 1e3)],
]


@settings(max_examples=50)
@given(
    data=st.data(),
    day=st.sampled_from([6, 7.5, 8, 10]),
    month=st.sampled_from([17, 20, 21.5]),
    number=st.integers(2, 999),
)
def test_one_quantity_is_stored_as_the_same_value_by_every_route(data, day, month, number):
    units = data.draw(st.sampled_from([in_hours(day, month)] * 3 + SCALED))
    (own, own_worth), (unit, worth) = data.draw(st.sampled_from(units)), data.draw(st.sampled_from(units))
    own_worth = 1 if own in ("s", "seconds") else own_worth  # seconds become hours
    text, expected, name, effort = (
        f"{number} {unit}",
        number * worth / own_worth,
        f"Estimate ({own})",
        f"Actual effort ({own})",
    )
    project = project_from(f"Project,{name},{effort}\nA,10,12\nB,20,31\nC,45,40\n", effort=effort)
    project = replace(project, conversions=Conversions(day, month))
    cases, style = project.cases, project.reading(PLAIN_STYLE)
    in_cell, in_heading = f"Project,{name}\nD,{text}\n", f"Project,Estimate ({unit})\nD,{number}\n"
    mixed = f"Project,{name},{effort}\nA,10,12\nB,20,31\nD,{text},40\n"
    as_text = editing.set_cells(editing.set_kind(cases, [name], Kind.TEXT), [0], {name: [text]})
    found = {
        "cell": editing.set_cells(cases, [0], {name: [text]}, style).frame[name][0],
        "paste": paste_cells(cases, f"X\t{text}\n", [0], [0], 1, style).frame[name][0],
        "form": read_typed(cases, name, text, style),
        "override or actual": read_effort(cases, text, style),
        "kind": editing.set_kind(as_text, [name], Kind.NUMBER, style).frame[name][0],
        "import": project_from(
            mixed, effort=effort, options=project.reading(ReadOptions(convert_time=True))
        ).cases.frame[name][2],
    }
    for where, table in (("cell", in_cell), ("heading", in_heading)):
        found[f"append, {where}"] = project_from(table, project).cases.frame[name][3]
        found[f"planned, {where}"] = project_from(table, project, "planned").planned[0].inputs[name]
    assert found == pytest.approx(dict.fromkeys(found, expected))


def test_the_command_line_goes_by_the_projects_calendar(precedent, tmp_path):
    path = tmp_path / "p.precedent"
    save_project(replace(history("Estimate (hours)"), conversions=Conversions(6)), path)
    (tmp_path / "new.csv").write_text("Project,Estimate (hours)\nD,10 days\nE,1d 1h\n")
    precedent("import", path, tmp_path / "new.csv", "--planned")
    assert [one.inputs["Estimate (hours)"] for one in open_project(path).planned] == [60, 7]
    stored, read = precedent("estimate", path), precedent("estimate", path, tmp_path / "new.csv")
    assert stored["estimates"] == read["estimates"]
    precedent("import", path, tmp_path / "new.csv", "--planned", "--hours-a-day", 7)
    assert open_project(path).planned[0].inputs["Estimate (hours)"] == 70


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("Planned duration (days)", "2 weeks", 14),
        ("Planned duration (days)", "48 h", 2),
        ("Planned duration (working days)", "2 weeks", 10),
        ("Planned duration (months)", "6m", 6),
        ("Experience (years)", "18 months", 1.5),
        ("Estimate (hours)", "90m", 1.5),
        ("Estimate (hours)", "1h30", 1.5),
        ("Estimate (hours)", "1 day 4 hours", 12),
        ("Estimate (days)", "1.5k", 1500),
        ("Estimate (hours)", "4 h to 2 days", Uncertain(4, 10, 16)),
        ("Size (KLOC)", "15k", 15),
        ("Size (KLOC)", "10000 - 20000 LOC", Uncertain(10, 15, 20)),
        ("Budget ($M)", "$500k", 0.5),
        ("Budget (USD)", "$1-2M", Uncertain(1e6, 1.5e6, 2e6)),
        ("Budget", "1.5M", 1.5e6),
        ("Story points", "5 pt", 5),
        ("Screens", "500 to 2k", Uncertain(500, 1250, 2000)),
    ],
)
def test_typed_quantities(heading, text, expected):
    assert read_typed(history(heading).cases, heading, text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Estimate (hours)", "2 calendar months"),
        ("Planned duration (weeks)", "10 person-days"),
        ("Estimate (hours)", "5 points"),
        ("Story points", "3 days"),
        ("Budget (EUR)", "$500"),
        ("Size (KLOC)", "300 FP"),
        ("Function points", "40%"),
        ("Experience", "6 months"),
    ],
)
def test_a_unit_that_cannot_be_converted_is_never_ignored(heading, text):
    with pytest.raises(InputError, match="converted"):
        read_typed(history(heading).cases, heading, text)


def test_a_column_in_another_currency_is_kept_apart_and_that_is_said():
    draft = drafted("Project,Budget (USD)\nD,5\n", history("Budget (EUR)"))
    assert "USD cannot be converted to EUR" in " ".join(draft.notes)
    assert draft.project.cases.frame["Budget (EUR)"].count() == 3


def test_a_corrected_unit_holds_for_the_next_file():
    project = history("Size", effort="Effort (days)")
    project = project.with_cases(editing.set_unit(project.cases, "Effort (days)", "hours"))
    assert project_from("Project,Effort (days)\nD,5\n", project).cases.effort[3] == 5


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("Cost (£'000)", "k£"),
        ("Cost in thousands of euros", "k€"),
        ("Kosten in TEUR", "k€"),
        ("Cost $M", "M$"),
        ("项目成本（万元）", "万 ¥"),
        ("Effort (1000 h)", "thousand hours"),
        ("effort_h", "hours"),
        ("estimate_d", "days"),
        ("Hour(s)", "hours"),
        ("Phase D", None),
        ("PM experience", None),
        ("Cost per hour", None),
        ("hours/FP", None),
    ],
)
def test_units_in_headings(heading, unit):
    found = split_heading(heading)[1]
    assert (found and found.name) == unit
    assert unit is None or parse_unit(unit) == replace(found, clock=None)


def test_effort_is_labelled_as_effort():
    assert list(map(effort_label, ["months", "days", "hours", "k€"])) == [
        "person-months",
        "person-days",
        "hours",
        "k€",
    ]
