"""Less usual ways to write units, codes, statuses and text."""

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from engine import InputError, read_table
from engine.cases.schema import Role
from tests.data import drafted, project_from


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("Cost (kSEK)", "Cost (SEK)", 0.002),
        ("Cost ($)", "Cost ($MM)", 2e6),
        ("Kosten (x € 1.000)", "Kosten (€)", 0.002),
        ("Code (KLOC)", "Code (MLOC)", 2_000),
    ],
)
def test_scales_in_headings(first, second, value):
    project = project_from(f"Project,{first},Hours\nA,5,10\nB,7,30\nC,4,20\n")
    assert project_from(f"Project,{second},Hours\nD,2,9\n", project).cases.frame[first][3] == value


def test_crowns_are_no_seconds():
    assert project_from("Size,Cost (SEK)\n1,500\n2,900\n4,1200\n").cases.target_column.measured_in.is_money


@pytest.mark.parametrize("cell", ["1 day, 2:30:00", "1 days 02:30:00", "P0Y0M1DT2H30M0S", "ca. 26.5 h"])
def test_durations_as_programs_print_them(cell):
    assert project_from(f'Size,Effort\n1,"{cell}"\n2,3:00\n4,9:00\n').cases.effort[0] == 26.5


def test_three_dimensions_are_no_days():
    assert drafted("View,Effort\n3D,5\n2D,7\n3D,8\n").preview.frame["View"].tolist() == ["3D", "2D", "3D"]


@pytest.mark.parametrize(
    ("done", "other"), [("Done", "Not done"), ("fertig", "noch nicht fertig"), ("Завершен", "Не завершен")]
)
def test_a_negated_status(done, other):
    cases = project_from(f"Size,Status,Hours\n1,{done},5\n2,{done},7\n3,{done},8\n4,{other},1\n").cases
    assert cases.usable.tolist() == [True, True, True, False]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("word", ["Büro", "银行"])
def test_wide_encodings(tmp_path, encoding, word):
    (path := tmp_path / "t.csv").write_text(f"Project;Size;Effort\n{word};1;5\nWeb;2;7\nApp;3;9\n", encoding)
    assert read_table(path)["Project"][0] == word


def workbook(path, cells, band=None):
    """A column of (number, format) beside the effort."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Value", "Effort"])
        for row, (number, shown) in enumerate(cells, start=1):
            sheet.write(row, 0, number, book.add_format({"num_format": shown}))
            sheet.write(row, 1, 10 * row)
        if band:
            sheet.merge_range(len(cells) + 1, 0, len(cells) + 1, 1, band, book.add_format())
    return path


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([(10, '0"%"'), (20, '0"%"')], [10, 20]),
        ([(0.1, "0%"), (0.2, "General")], [10, 20]),
        ([(800, '0 "k€"'), (950, '0 "k€"')], [800, 950]),
    ],
)
def test_number_formats(tmp_path, cells, values):
    assert read_table(workbook(tmp_path / "t.xlsx", cells))["Value"].tolist() == pytest.approx(values)


def test_a_year_across_the_table_is_no_project(tmp_path):
    assert len(read_table(workbook(tmp_path / "t.xlsx", [(1, "0"), (3, "0")], band=2024))) == 2


def test_an_absurd_negative_duration(tmp_path):
    with pytest.raises(InputError, match="TOO LONG"):
        read_table(workbook(tmp_path / "t.xlsx", [(-1e15, "[h]:mm"), (1, "[h]:mm"), (2, "[h]:mm")]))


def test_parts_are_found_beside_one_that_its_name_gave_away():
    lines = [
        f"{a},{b},{c},{round((a + b + c) * (1.02 + row % 4 / 30))}"
        for row in range(20)
        for a, b, c in [(40 + 37 * row % 90, 30 + 53 * row % 70, 50 + 29 * row % 110)]
    ]
    cases = project_from("\n".join(["Front,Back,Test hours,Actual effort", *lines])).cases
    assert {cases.column(name).role for name in ("Front", "Back")} == {Role.AFTERWARDS}


def test_dollars_under_a_heading_in_thousands_are_asked_about():
    (question,) = drafted("Size,Cost (thousands)\n1,$120\n2,$340\n3,$410\n").table.questions
    costs = [
        project_from("Size,Cost (thousands)\n1,$120\n2,$340\n3,$410\n", options=options).cases
        for _, options in question.choices
    ]
    assert [(one.effort[0], one.unit_name) for one in costs] == [(120, "k$"), (120, "USD")]


def test_a_duration_in_working_days():
    head = "Project,Duration,Hours\n"
    project = project_from(head + "A,5 working days,10\nB,12 working days,30\nC,8 working days,20\n")
    after = project_from(head + "D,9 working days,25\nE,2 weeks,28\n", project)
    assert after.cases.frame["Duration"].tolist() == [5, 12, 8, 9, 10]


def test_parts_that_each_fall_a_little_short():
    random = np.random.default_rng(0)
    effort = random.uniform(900, 1_500, 30).round()
    parts = (effort[:, None] * [0.2, 0.4, 0.3, 0.1] * random.uniform(0.85, 1, (30, 4))).round()
    frame = pd.DataFrame(parts, columns=list("WXYZ")).assign(
        Screens=random.integers(5, 60, 30), Effort=effort
    )
    assert [one.name for one in project_from(frame.to_csv(index=False)).cases.features] == ["Screens"]
