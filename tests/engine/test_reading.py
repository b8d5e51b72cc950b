import csv
import io
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, read_table
from engine.tables.export import export_tables
from engine.tables.options import ReadOptions
from engine.tables.reader import load_table

CLEAN = "Project,Size,Language,Effort\nÉté,1200,Java,5200.5\nBeta,340,C#,1400\nGamma,2500,Java,12000\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as) if isinstance(text, str) else text)
        return read_table(tmp_path / name, **options)

    return read


@pytest.fixture
def column(read):
    def column(*cells, name="Value", **options):
        rows = "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
        return read(f"n\t{name}\n{rows}", **options)[name]

    return column


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "Our projects, 2024\n\nExported:,2024-01-31\n\n" + CLEAN,
        CLEAN.replace("Beta", "\n , ,,\n,,,\nBeta"),
        "".join(f",{line},\n" for line in CLEAN.splitlines()),
        CLEAN + "Total,4040,,18600.5\n",
        CLEAN + "All projects,4040,,18600.5\n",
        CLEAN + ",4040,,18600.5\n",
        CLEAN + "Average,1346.7,,6200.2\n\nSource: the time sheets\n",
        CLEAN.replace("Gamma", "Team A total,1540,,6600.5\nGamma"),
        CLEAN.replace("Gamma", "Project,Size,Language,Effort\nGamma"),
        CLEAN.replace("Effort\n", "Effort\n,(FP),,hours\n"),
        CLEAN.replace("Effort\n", "Effort\n,-,,-\n"),
        "About,,Technology,Result\n" + CLEAN,
        CLEAN.replace("5200.5", '"$5,200.50"').replace("1400", '"$1,400"'),
        CLEAN.replace("Gamma,2500,Java", "Gamma,2.5E3, java "),
    ],
)
def test_everyday_variants_read_like_the_clean_file(read, text):
    pd.testing.assert_frame_equal(read(text), read(CLEAN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding):
    pd.testing.assert_frame_equal(read(CLEAN, saved_as=encoding), read(CLEAN))


def test_another_encoding_can_be_named(read):
    assert (
        read(CLEAN.replace("Été", "Проект"), saved_as="cp1251", encoding="cp1251")["Project"][0] == "Проект"
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1\u00a0234,5", "1'000", "12,34,567"], [1234.5, 1000, 1234567]),
        (["€ 1.200,00", "350 €", "1,5k €"], [1200, 350, 1500]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["12 h", "3 hours", "30 min", "1:30", "2h 15m"], [12, 3, 0.5, 1.5, 2.25]),
        (["2h 30m", "45m", "15m"], [2.5, 0.75, 0.25]),
        (["1w 2d", "3d 4h"], [7, 3.5]),
        (["(5)", "−3", "１２"], [-5, -3, 12]),
        (["<2", ">10", "20+", "[2,60]", "3-5", "10 to 20"], [1.8, 11, 22, 31, 4, 15]),
        (["4", "n/a", "?", "NULL", "#DIV/0!", "TBD", "-", "none"], [4] + [np.nan] * 7),
        (["12", "-1", "30"], [12, np.nan, 30]),
        (["1", "-1", "0"], [1, -1, 0]),
        (["12", "-1", "-4"], [12, -1, -4]),
    ],
)
def test_numbers(column, cells, expected):
    np.testing.assert_allclose(column(*cells), expected)


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-01-31",
        "31/01/2024",
        "1/31/24",
        "31.1.2024",
        "31 Jan 2024",
        "January 31st, 2024",
        "31-janv.-24",
        "45322",
        "2024-01-31T05:30:00+05:30",
        "20240131",
        "2024年1月31日",
        "Wed, 31 Jan 2024 12:00 AM",
    ],
)
def test_dates(column, spelling):
    assert column(spelling, spelling, name="Start date")[0] == pd.Timestamp("2024-01-31")


def test_another_column_settles_an_ambiguity(read):
    frame = read("Start;End;Size;Effort\n01/02/2024;25/02/2024;1.200;2,5\n03/04/2024;03/05/2024;1.500;7\n")
    assert (frame["Start"][0], frame["Size"][0]) == (pd.Timestamp("2024-02-01"), 1200)


@pytest.mark.parametrize(
    ("cells", "message", "answer", "expected"),
    [
        (["950", "1.200"], 'Row 3, column "Value": "1.200" could mean', {"decimal": ","}, 1200),
        (
            ["", "01/02/2024"],
            '"01/02/2024" could be day/month',
            {"day_first": False},
            pd.Timestamp("2024-01-02"),
        ),
        (["4 h", "2 days", "1 h"], 'Row 3.*"2 days" is not in hours', {"convert_time": True}, 16),
        (
            ["1", "lots", "3"],
            'Row 3, column "Value": "lots" is not a number',
            {"kinds": {"Value": "category"}},
            "lots",
        ),
        (["$1", "$2", "€3"], "is not in USD", {"lenient": ["Value"]}, 2),
    ],
)
def test_what_is_ambiguous_is_asked_about(column, cells, message, answer, expected):
    with pytest.raises(InputError, match=message):
        column(*cells)
    assert column(*cells, **answer)[1] == expected


@pytest.mark.parametrize(
    ("cells", "scale"),
    [
        (["High", "low", "Medium", "med"], ["low", "Medium", "High"]),
        (["xh", "vl", "n"], ["vl", "l", "n", "h", "vh", "xh"]),
        (["XL", "S", "M"], ["XS", "S", "M", "L", "XL"]),
    ],
)
def test_ratings_become_ordered(column, cells, scale):
    values = column(*cells)
    assert values.cat.ordered
    assert list(values.cat.categories) == scale


def test_lists_are_split_but_names_and_codes_are_not(column):
    assert column("SQL, PHP", "php;sql", "PHP", "SQL; C").tolist() == [
        "PHP; SQL",
        "PHP; SQL",
        "PHP",
        "C; SQL",
    ]
    assert column("Gas, Water", "Gas, Water", "Banking").tolist() == ["Gas, Water", "Gas, Water", "Banking"]
    assert column("3GL", "4GL", "3GL").tolist() == ["3GL", "4GL", "3GL"]
    assert column("007", "008", "010", name="ID").tolist() == ["007", "008", "010"]


def test_names_are_made_distinct_and_complete(read):
    assert list(read("a,a,,b\n1,2,3,4\n5,6,7,9\n")) == ["a", "a (2)", "Column 3", "b"]
    assert list(read("Project,Effort,,Size\n,Planned,Actual,\nA,1,2,3\nB,4,5,6\n")) == [
        "Project",
        "Effort Planned",
        "Effort Actual",
        "Size",
    ]
    assert len(read("1,2\n3,4\n5,7\n")) == 3


def test_projects_that_only_sound_like_totals_stay_and_the_rest_is_reported(tmp_path):
    (tmp_path / "t.csv").write_text(
        f"Title\n{CLEAN}Total Recall,5,C#,9\nTotal,4045,,18609.5\n", encoding="utf-8"
    )
    table = load_table(tmp_path / "t.csv", ReadOptions())
    assert table.frame["Project"].tolist()[-1] == "Total Recall"
    assert table.notes == ("Set aside 1 row (above the table): row 1.", "Set aside 1 row (totals): row 7.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "table.csv: The file is empty"),
        ("a,b\n", "no rows below the column names"),
        (CLEAN.replace("Beta", "Beta, phase 2"), "Row 3 has 5 cells, but the table has 4 columns"),
        (CLEAN.replace("Beta", '"Beta'), "Row 3 opens a quotation mark"),
        (bytes(range(256)) * 9 + b"\xff", "not readable text"),
        (b"PK\x03\x04 and no more", "workbook is damaged"),
        ("@relation r\n@attribute a numeric\n@data\n1\n2,3\n", "Line 5 does not fit"),
    ],
)
def test_unreadable_files_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_arff_with_the_quirks_of_real_files(read):
    frame = read(
        "\ufeff% about\n@RELATION r\n@attribute\t'my size'\tnumeric % in {points}\n@attribute code {1,2,3}\n"
        '@attribute files {18.0,9.0,NULL}\n@attribute rely {vl,l,n,h}\n@attribute day date "yyyy-MM-dd"\n@data\n'
        "1,2,18.0,h,2020-01-02\n% skipped\n?,1,NULL,h,?\n{0 5, 4 ?}\n",
        name="t.arff",
    )
    np.testing.assert_array_equal(frame["my size"], [1, np.nan, 5])
    np.testing.assert_array_equal(frame["files"], [18, np.nan, 18])
    assert (frame["code"].tolist(), frame["rely"].cat.codes.tolist()) == (["2", "1", "1"], [3, 3, 0])
    assert frame["day"][0] == pd.Timestamp("2020-01-02")


@pytest.mark.parametrize("suffix", [".xlsx", ".ods", ".csv"])
def test_workbooks_and_exports_read_back(read, tmp_path, suffix):
    frame, path = read(CLEAN), tmp_path / f"book{suffix}"
    frame.to_excel(path, index=False) if suffix == ".ods" else export_tables(path, {"Projects": frame})
    pd.testing.assert_frame_equal(read_table(path), frame)


def test_the_sheet_with_the_data_is_chosen_and_rows_keep_their_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Effort is in hours", "Ask finance", 2024])
        sheet = book.add_worksheet("Data")
        for number, cells in enumerate([["Size", "Effort"], [1, 10], [2, "many"], [3, 30]]):
            sheet.write_row(number + 4, 2, cells)
    with pytest.raises(InputError, match='Row 7, column "Effort"'):
        read_table(tmp_path / "b.xlsx")
    assert read_table(tmp_path / "b.xlsx", lenient=["Effort"])["Size"].tolist() == [1, 2, 3]


def test_exported_text_is_never_a_formula(tmp_path):
    frame = pd.DataFrame({"=name": ["=1+1", "{=A1}", "@x", "-2"], "n": [-1.5, 2, 3, 4]})
    export_tables(tmp_path / "t.xlsx", {"T": frame})
    export_tables(tmp_path / "t.csv", {"T": frame})
    assert read_table(tmp_path / "t.xlsx")["=name"].tolist() == ["=1+1", "{=A1}", "@x", "-2"]
    assert (tmp_path / "t.csv").read_text(
        encoding="utf-8-sig"
    ) == "'=name,n\n'=1+1,-1.5\n{=A1},2\n'@x,3\n-2,4\n"


@settings(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from([",", ";", "\t", "|", "xlsx"]),
    marks=st.sampled_from(["_.", ",.", "_,", ".,", " ,", "'."]),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y"]),
    gap=st.sampled_from(["", "n/a", "?", "NULL"]),
    extras=st.sets(st.sampled_from(["title", "total", "blank", "units", "currency", "margin"])),
)
def test_a_table_written_in_any_style_reads_back(
    tmp_path_factory, seed, separator, marks, dates, gap, extras
):
    random = np.random.default_rng(seed)
    count = int(random.integers(4, 25))
    effort, size = (
        random.lognormal(7, 1.5, count).round(2) + 1.25,
        random.integers(1, 9000, count).astype(float),
    )
    size[random.integers(1, count)] = np.nan
    days = [
        datetime(2021, 3, 25),
        *(pd.Timestamp("2019-01-01") + pd.to_timedelta(random.integers(0, 2000, count - 1), "D")),
    ]
    kinds = [("Web, public", "Batch", 'The "core"')[n % 3] for n in range(count)]

    def spell(value, decimals, prefix=""):
        if separator == "xlsx" or np.isnan(value):
            return gap if np.isnan(value) else value
        return prefix + f"{value:,.{decimals}f}".translate({44: marks[0].strip("_"), 46: marks[1]})

    currency = "$" if "currency" in extras else ""
    rows = [["Project", "Start", "Type", "Size", "Effort"]] + [["", "", "", "FP", "(h)"]] * (
        "units" in extras and not currency
    )
    rows += [
        [f"Project {n}", days[n].strftime(dates), kinds[n], spell(size[n], 0), spell(effort[n], 2, currency)]
        for n in range(count)
    ]
    rows = [["Finished work"], []] * ("title" in extras) + rows[:3] + [[]] * ("blank" in extras) + rows[3:]
    rows += [["Total", "", "", spell(np.nansum(size), 0), spell(effort.sum(), 2)]] * ("total" in extras)
    rows = [[""] * ("margin" in extras) + row for row in rows]
    path = tmp_path_factory.mktemp("styles") / "table"
    if separator == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    else:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        path.write_bytes(text.getvalue().encode())
    frame = read_table(path)
    assert list(frame) == ["Project", "Start", "Type", "Size", "Effort"]
    assert (frame["Start"].tolist(), frame["Type"].tolist()) == (days, kinds)
    np.testing.assert_allclose(frame[["Size", "Effort"]].to_numpy().T, [size, effort])


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("spelling", ["€{}", "{} €", "£{}"])
def test_a_table_that_is_mostly_currency_signs(read, saved_as, spelling):
    text = "Size,Cost\n" + "".join(f"{n},{spelling.format(100 * n)}\n" for n in range(1, 5))
    assert read(text, saved_as=saved_as)["Cost"].tolist() == [100, 200, 300, 400]


def test_python_callers_hear_of_their_own_options(read):
    with pytest.raises(InputError, match="set the option decimal"):
        read("Size;Effort\n1.234;5\n2.345;6\n")
    with pytest.raises(InputError, match='no column "Nope"'):
        read(CLEAN, kinds={"Nope": "category"})


def test_one_cell_in_days_does_not_turn_a_column_into_days(read):
    text = "Size,{}\n1,100\n2,3 days\n3,50\n"
    with pytest.raises(InputError, match='"3 days" is not in hours'):
        read(text.format("Effort (hours)"))
    assert read(text.format("Effort (hours)"), convert_time=True).iloc[:, 1].tolist() == [100, 24, 50]
    with pytest.raises(InputError, match='"100" has no unit, while some cells are in person-days'):
        read(text.format("Effort"))
    assert read(text.format("Effort (days)")).iloc[:, 1].tolist() == [100, 3, 50]


def test_a_lenient_column_is_named_in_any_case(read):
    assert read("Size,Effort\n1,5\nbig,6\n3,7\n", lenient=["size"])["Size"].count() == 2
