from contextlib import contextmanager

import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from engine import InputError, read_table
from tests.data import drafted


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@contextmanager
def workbook(path, name="Data"):
    """Its table starts at B3."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet(name)
        for number, cells in enumerate(
            [["Project", "Size", "Effort"], ["A", 1, 10], ["B", 2, 25], ["C", 4, 31]]
        ):
            sheet.write_row(number + 2, 1, cells)
        yield book, sheet


def ods(path, rows, hidden=()):
    document, table = OpenDocumentSpreadsheet(), Table(name="Data")
    for number, cells in enumerate(rows):
        row = TableRow(**{"visibility": "filter"} if number in hidden else {})
        for cell in cells:
            if isinstance(cell, str):
                text, cell = cell, TableCell(valuetype="string")
                cell.addElement(P(text=text))
            row.addElement(TableCell(valuetype="float", value=cell) if isinstance(cell, int) else cell)
        table.addElement(row)
    document.spreadsheet.addElement(table)
    document.save(path := path.with_suffix(".ods"))
    return path


@pytest.mark.parametrize("code", ["h:mm", "[h]:mm", "hh:mm:ss", "[mm]"])
def test_durations_of_a_day_and_more(path, code):
    with workbook(path) as (book, sheet):
        sheet.write_column(3, 3, [7.5 / 24, 37.5 / 24, 1450 / 24], book.add_format({"num_format": code}))
    cases = drafted(path).preview
    assert (cases.effort.tolist(), cases.unit) == ([7.5, 37.5, 1450], "hours")


@pytest.mark.parametrize("days", [1e8, 1e12, 1e300])
def test_an_absurd_duration_gets_a_message(path, days):
    with workbook(path) as (book, sheet):
        sheet.write(4, 3, days, book.add_format({"num_format": "[h]:mm"}))
    (question,) = drafted(path, effort="Effort").table.questions
    assert "DURATION TOO LONG" in question.message


@pytest.mark.parametrize("days", [1e12, -1e15])
def test_an_absurd_duration_in_an_unused_column_holds_nothing_up(path, days):
    with workbook(path) as (book, sheet):
        sheet.write(2, 4, "Actual duration")
        sheet.write_column(3, 4, [2, days, 3], book.add_format({"num_format": "[h]:mm"}))
    draft = drafted(path)
    assert (draft.table.questions, int(draft.preview.usable.sum())) == ((), 3)


def test_formats_say_the_unit(path):
    with workbook(path) as (book, sheet):
        sheet.write_column(3, 2, [0.1, 0.07, 1], book.add_format({"num_format": 9}))
        sheet.write_column(3, 3, [10, 25, 31], book.add_format({"num_format": '#,##0 "PT"'}))
    cases = drafted(path).preview
    assert (cases.frame["Size"].tolist(), cases.effort.tolist(), cases.unit) == (
        [10, 7, 100],
        [10, 25, 31],
        "person-days",
    )


def test_a_heading_knows_the_currency_better_than_a_format(path):
    with workbook(path) as (book, sheet):
        sheet.write(2, 3, "Cost (k€)")
        sheet.write_column(3, 3, [10, 25, 31], book.add_format({"num_format": "$#,##0"}))
    draft = drafted(path)
    assert (draft.preview.effort.tolist(), draft.preview.unit, draft.table.questions) == (
        [10, 25, 31],
        "k€",
        (),
    )


def test_merged_titles_and_remarks_stay_out_of_the_table(path):
    with workbook(path) as (_, sheet):
        sheet.merge_range(0, 1, 0, 3, "Our projects")
        sheet.merge_range(6, 1, 6, 3, "Second half")
        sheet.write_column(7, 1, ["D", "E"])
        sheet.write_column(7, 3, [50, 52])
        sheet.merge_range(7, 2, 8, 2, "")
        sheet.write(7, 2, 7)
    assert read_table(path).to_numpy().tolist()[2:] == [["C", 4, 31], ["D", 7, 50], ["E", 7, 52]]


def test_a_hidden_sheet_is_never_chosen_over_a_visible_table(path):
    with workbook(path) as (book, _):
        old = book.add_worksheet("Old")
        for number in range(200):
            old.write_row(number, 0, [number, number + 5] if number else ["Size", "Effort"])
        old.hide()
    assert (len(read_table(path)), len(read_table(path, sheet="Old"))) == (3, 199)


def test_filtered_out_rows_are_read_and_mentioned(path):
    with workbook(path) as (_, sheet):
        sheet.set_row(4, options={"hidden": True})
    draft = drafted(path)
    assert (len(draft.preview), draft.notes) == (
        3,
        ("Also read 1 row that the workbook hides or filters out: row 5.",),
    )


def test_formulas_count_by_their_saved_values(path):
    for value in (12, 0):  # a program that cannot calculate saves 0
        with workbook(path) as (_, sheet):
            sheet.write_formula(3, 3, "=C4*12", value=value)
        if value:
            assert read_table(path)["Effort"][0] == 12
    with pytest.raises(InputError, match='Row 4, column "Effort": its formula has no saved value'):
        read_table(path)


def test_a_feature_of_nothing_but_uncalculated_formulas_is_not_just_empty(path):
    with workbook(path) as (_, sheet):
        sheet.write_column(3, 2, ["=1+1"] * 3)
    assert "no saved value" in drafted(path).table.questions[0].message


def test_an_uncalculated_total_blocks_nothing(path):
    with workbook(path) as (_, sheet):
        sheet.write_row(6, 1, ["Total", "=SUM(C4:C6)", "=SUM(D4:D6)"])
    assert len(read_table(path)) == 3


def test_open_document(path):
    def time(value):
        return TableCell(valuetype="time", timevalue=value)

    share = TableCell(valuetype="percentage", value=0.6, numberrowsspanned=2)
    rows = [
        ["Size", "Reuse", "Effort"],
        [1, share, time("PT37H30M00S")],
        [2, CoveredTableCell(), time("PT07H30M00S")],
    ]
    draft = drafted(ods(path, rows, hidden=[2]))
    assert draft.preview.frame.to_numpy().tolist() == [[1, 60, 37.5], [2, 60, 7.5]]
    assert "filters out: row 3" in draft.notes[0]
    for cell, message in (
        (time("PT99999999999999999H00M00S"), "TOO LONG"),
        (TableCell(formula="of:=1+1"), "no saved value"),
    ):
        with pytest.raises(InputError, match=message):
            read_table(ods(path, [["Size", "Effort"], [1, 5], [2, 9], [3, cell]]))
