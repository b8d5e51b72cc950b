"""Files as people keep them, each with its right value."""

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from engine import InputError, read_table
from engine.cases import editing
from engine.cases.health import check_health
from engine.cases.schema import Role
from engine.project.inputs import read_effort
from engine.tables import limits
from engine.tables.options import Kind, ReadOptions
from tests.data import DATA, FIXTURES, drafted, imported, needs_data, project_from, projects

CELLS = FIXTURES / "cells"
HISTORY = (CELLS / "history.csv").read_text(encoding="utf-8")


def features(cases):
    return {column.name for column in cases.features}


@pytest.mark.parametrize(
    ("name", "effort", "count", "total", "fair"),
    [
        ("version-column.csv", "Hours", 24, 163.0, {"Fix Version/s", "Story Points"}),
        ("sprint-list.csv", "Time.Spent", 24, 199.94, {"Sub.Tasks", "Story.Points", "Sprint"}),
        ("trailing-comment.arff", "ACT_EFFORT", 16, 7_770, {"CPLX", "LOC"}),
        ("act-eff.csv", "ACT_EFF", 16, 5_150.6, {"CHANGES", "FILES"}),
        ("total-of-people.csv", "Total", 20, 65.02, {"StoryPoints"}),
        ("near-parts.csv", "Staff_Hrs", 24, None, {"SLOC"}),
        (
            "german.csv",
            "Ist-Aufwand (Stunden)",
            30,
            None,
            {"Funktionspunkte", "Sprache", "Komplexität", "Erfahrung"},
        ),
    ],
)
def test_the_effort_and_the_features(precedent, name, effort, count, total, fair):
    found = precedent("inspect", CELLS / name)
    assert (found["effort"], found["usable"]) == (effort, count)
    assert found["total"] == pytest.approx(total or pd.read_csv(CELLS / name)[effort].sum())
    assert {one["name"] for one in found["columns"] if one["role"] == "feature"} == fair


def test_versions_are_categories_and_keep_their_spelling():
    assert set(read_table(CELLS / "version-column.csv")["Fix Version/s"]) == {
        "1.0",
        "1.1",
        "1.2",
        "2.0.1",
        "Beta",
    }


def test_a_planned_project_whose_size_is_the_sum_of_the_others_is_estimated(precedent):
    found = precedent("estimate", CELLS / "history.csv", CELLS / "planned-100-200-300.csv")
    assert [one["name"] for one in found["estimates"]] == ["Alpha", "Beta", "Gamma"]


def test_what_a_planned_file_sets_aside_is_said(precedent, tmp_path):
    (tmp_path / "new.csv").write_text("Project,Function points,Notes\nA,100,1\nB,250,x\nTotal,350,\n")
    found = precedent("estimate", CELLS / "history.csv", tmp_path / "new.csv")
    assert (len(found["estimates"]), found["notes"]) == (2, ["new.csv: Set aside 1 row (totals): row 4."])


def test_formulas_without_saved_values_get_a_message(precedent):
    assert "formula has no saved value" in precedent(
        "estimate", CELLS / "history.csv", CELLS / "planned-uncalculated.xlsx"
    )


def test_person_days_under_a_heading_in_hours_are_asked_about(precedent):
    path = CELLS / "person-days-in-hours-column.csv"
    assert '"790 PT" is not in hours' in precedent("inspect", path)
    assert read_table(path, convert_time=True)["Effort (hours)"][[0, 12]].tolist() == [6_320, 3_287]
    assert read_table(path, convert_time=True, hours_a_day=6)["Effort (hours)"][0] == 4_740


def test_thousands_of_euros():
    cases = project_from(CELLS / "thousands-of-euros.csv").cases
    assert cases.unit == "k€"
    assert [read_effort(cases, text) for text in ("€800k", "800", "800k", "0.8 Mio. €", "800,000 EUR")] == [
        800
    ] * 5


@pytest.mark.parametrize(
    ("history", "planned", "name", "value"),
    [
        ("kloc.csv", "kloc-planned-in-loc.csv", "Size (KLOC)", 15),
        ("percent.csv", "percent-planned.xlsx", "Reuse (%)", 60),
    ],
)
def test_planned_values_arrive_in_the_historys_unit(history, planned, name, value):
    project = project_from(CELLS / planned, project_from(CELLS / history), "planned")
    assert project.planned[0].inputs[name] == value


def test_merged_cells_fill_their_range():
    merged, clean = (
        read_table(CELLS / name).set_index("Project")["Language"] for name in ("merged.xlsx", "history.csv")
    )
    assert merged.to_dict() == clean.to_dict()


def test_a_legacy_encoding_is_read_and_named():
    draft = drafted(CELLS / "cp1251.csv")
    assert set(draft.preview.frame["Language"]) == {"Банк", "Сайт", "Склад"}
    assert "Windows-1251" in draft.notes[0]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Księgowość", "Sprzedaż", "Zarządzanie"]),
        ("cp1250", ["Účetnictví", "Řízení", "Služby"]),
        ("cp1251", ["Веб", "Мобильное", "Интеграция"]),
        ("gbk", ["银行", "网站", "仓库"]),
        ("shift_jis", ["銀行", "サイト", "倉庫"]),
        ("cp1252", ["Größe", "Übersicht", "Prüfung"]),
    ],
)
def test_legacy_encodings(tmp_path, encoding, names):
    text = HISTORY.replace("Java", names[0]).replace("COBOL", names[1]).replace("Python", names[2])
    (tmp_path / "h.csv").write_bytes(text.encode(encoding))
    assert set(read_table(tmp_path / "h.csv")["Language"]) == set(names)


def test_a_named_encoding(precedent, tmp_path):
    (tmp_path / "h.csv").write_bytes(HISTORY.encode("utf-8-sig"))
    for name in ("utf-8-sig", "utf-8"):
        assert precedent("inspect", tmp_path / "h.csv", "--encoding", name)["columns"][0]["name"] == "Project"
    assert 'no text encoding "klingon"' in precedent("inspect", tmp_path / "h.csv", "--encoding", "klingon")


def test_arff_as_weka_reads_it(tmp_path):
    (tmp_path / "t.arff").write_text(
        "@relation r\n@attribute kind {'a, b', % first\n  '50%',\n c}\n@attribute n integer [0,10]\n"
        "@attribute day date yy-MM-dd\n@attribute at date 'dd MMM yyyy hh:mm a' {2}\n@data\n"
        "'a, b'\t1\t03-04-05\t'01 Feb 2020 01:30 PM' % a comment, with a comma\n"
        "'50%',2,99-12-31,?,{0.5}\nc 3 10-01-02 ?\n{1 4, 2 11-11-11}, {3}\n"
    )
    frame = read_table(tmp_path / "t.arff")
    assert (frame["kind"].tolist(), frame["n"].tolist()) == (["a, b", "50%", "c", "a, b"], [1, 2, 3, 4])
    assert frame["day"].astype(str).tolist() == ["2003-04-05", "1999-12-31", "2010-01-02", "2011-11-11"]
    assert frame["at"][0] == pd.Timestamp("2020-02-01 13:30")


ROWS = "Project,Size,Type,Effort\nA,120,Web,950.5\nB,340,App,2100\nC,75,Web,480\nD,410,App,3300\n"


@pytest.mark.parametrize(
    ("last", "is_project"),
    [
        ("Max,200,,1500", True),
        ("Max,200,Web,3300", True),
        ("Average,90,,700", True),
        ("Total,100,,800", True),
        ("Delta,945,,5000", True),
        ("Total Recall,5,Web,9", True),
        (",50,,400", True),
        (",945,,6830.5", False),
        (",,,6830.5", False),
        (",236.25,,6830.5", False),
        ("Max,410,,3300", False),
        ("Gesamt,,,6830.5", False),
        ("合計,945,,6830.5", False),
        ("Total,900,,6000", False),
        ("Everything,945,,6830.5", False),
    ],
)
def test_a_row_is_a_total_only_on_good_evidence(last, is_project):
    draft = drafted(f"{ROWS}{last}\n")
    assert (len(draft.preview), any("totals" in note for note in draft.notes)) == (
        4 + is_project,
        not is_project,
    )


def test_unlabelled_subtotals_and_their_total():
    text = ROWS.replace("C,", ",460,,3050.5\nC,") + ",485,,3780\n,945,,6830.5\n"
    assert drafted(text).preview.frame["Project"].tolist() == list("ABCD")


@pytest.mark.parametrize(
    ("name", "is_asked", "kind"),
    [
        ("Size", True, Kind.NUMBER),
        ("Budget", True, Kind.NUMBER),
        ("Platform", False, Kind.CATEGORY),
        ("Release", False, Kind.CATEGORY),
        ("Defects (count)", False, Kind.NUMBER),
    ],
)
def test_an_unreadable_cell_stops_an_import_only_in_an_amount_that_is_used(name, is_asked, kind):
    draft = drafted(f"{name},Effort\n1,10\n2,25\n2,21\nmany,40\n1,12\n")
    assert (bool(draft.table.questions), draft.preview.column(name).kind) == (is_asked, kind)


def test_bad_dates_become_gaps_with_a_note_and_their_text_is_kept():
    draft = drafted(HISTORY.replace("2019-03-02", "2019-13-45").replace("2019-06-04", "spring"))
    assert (draft.table.questions, draft.preview.frame["Start"].isna().sum()) == ((), 2)
    assert "row 3 and 5" in draft.notes[0]


def test_planned_names_may_be_text_where_past_ones_were_numbers():
    project = project_from("ID,Size,Effort\n101,1,10\n102,2,25\n103,3,31\n")
    assert project_from("ID,Size\nNext year,4\n", project, "planned").planned[0].name == "Next year"


def test_text_is_stored_as_it_was_written():
    text = 'Project,Tools,Notes,Effort\nA,"SQL, PHP","one,  two\nthree",1\nB,php;sql,b,2\nC,PHP,c,3\n'
    cases = project_from(text).cases
    assert (cases.column("Tools").kind, cases.frame["Notes"][0]) == (Kind.SEVERAL, "one,  two\nthree")
    assert editing.set_kind(cases, ["Tools"], Kind.TEXT).frame["Tools"].tolist() == [
        "SQL, PHP",
        "php;sql",
        "PHP",
    ]


@needs_data
def test_the_descriptions_of_ebspm_stay_whole():
    rows = (
        CalamineWorkbook.from_path(DATA / "ebspm.xlsx")
        .get_sheet_by_name("EBSPM_Research_Repository", load_merged_cells=False)
        .to_python()
    )
    top = next(n for n, row in enumerate(rows) if "Short_project_description" in row)
    written = [row[rows[top].index("Short_project_description")].strip() for row in rows[top + 1 :]]
    stored = imported("ebspm.xlsx", "Actual_cost_EUR").frame["Short_project_description"]
    assert stored.count() > 400
    assert all(pd.isna(ours) or ours == theirs for ours, theirs in zip(stored, written, strict=True))


@needs_data
def test_seera_keeps_its_fair_features_and_asks_about_codes_once():
    cases = imported("seera.xlsx")
    assert {"Programming language used", "DBMS used", "Specified H/W", "Daily working hours"} <= features(
        cases
    )
    assert not {"Actual duration", "% project gain (loss)"} & features(cases)
    (finding,) = [one for one in check_health(cases) if one.key.startswith("codes")]
    assert len(finding.columns) >= 33
    assert "codes" not in [one.key for one in check_health(editing.dismiss(cases, *finding.keys))]


def test_a_long_cell_is_a_cell(tmp_path):
    (tmp_path / "t.csv").write_text(ROWS.replace("B,340,App", f'B,340,"{"word, " * 25_000}end"'))
    assert max(map(len, read_table(tmp_path / "t.csv")["Type"])) == 150_003


@pytest.mark.parametrize(("rows", "is_read"), [(1_000, True), (1_001, False)])
@pytest.mark.parametrize("row", ["{},x\n", "{},x\r\r\n", '{},"a\nb\nc\nd"\n'])
def test_the_limit_counts_rows_of_data(tmp_path, monkeypatch, row, rows, is_read):
    monkeypatch.setattr(limits, "MAX_ROWS", 1_000)
    (tmp_path / "t.csv").write_bytes(
        ("A title\n\nSize,Note\n" + "".join(map(row.format, range(rows)))).encode()
    )
    if is_read:
        assert len(read_table(tmp_path / "t.csv")) == rows
    else:
        with pytest.raises(InputError, match="the limit is 1,000"):
            read_table(tmp_path / "t.csv")


FEATURES, EFFORT = projects(30)
RANDOM = np.random.default_rng(3)


@pytest.mark.parametrize(
    "headings",
    [
        "Projektnummer|Gesamtaufwand (PT)|Projektlaufzeit|Personalkosten|Fehleranzahl|"
        "Projektstatus|Erledigt|In Bearbeitung|Geplanter Aufwand",
        "N° de projet|Charge réelle (j/h)|Durée|Coût total|Anomalies|État|Terminé|En cours|Charge prévue",
        "Código del proyecto|Esfuerzo real (jornadas)|Duración|Coste|Defectos|"
        "Estado|Finalizado|En curso|Esfuerzo estimado",
        "Número do projeto|Esforço (homem-dia)|Duração|Custo|Defeitos|"
        "Situação|Concluído|Em andamento|Esforço planejado",
        "Codice progetto|Impegno effettivo (gg/u)|Durata|Costo|Difetti|"
        "Stato|Concluso|In corso|Impegno stimato",
        "Projectnummer|Werkelijke inspanning (mandagen)|Doorlooptijd|Projectkosten|Fouten|"
        "Status|Afgerond|Lopend|Begrote uren",
        "Номер проекта|Трудозатраты, чел.-дн.|Длительность|Стоимость|Число дефектов|"
        "Статус|Завершён|В работе|Плановые трудозатраты",
        "项目编号|实际工作量（人天）|项目工期|项目成本|缺陷数|项目状态|已完成|进行中|预估工作量",
        "案件番号|実績工数(人日)|開発期間|開発費用|不具合件数|ステータス|完了|進行中|見積工数",
        "PROJ_NO|ACT_EFF_PD|DUR|CST|DEFECTS|STATUS|DONE|WIP|EST_EFF",
    ],
    ids=["de", "fr", "es", "pt", "it", "nl", "ru", "zh", "ja", "abbreviated"],
)
def test_roles_in_each_language(headings):
    key, effort, *outcomes, status, done, open_, forecast = headings.split("|")
    columns = {key: 1000 + 7 * RANDOM.permutation(30), effort: EFFORT, status: [done, done, open_] * 10}
    columns |= {name: RANDOM.integers(1, 99, 30) for name in (*outcomes, forecast)}
    cases = project_from(FEATURES.assign(**columns).to_csv(index=False)).cases
    assert (cases.target_column.name, cases.unit, cases.with_role(Role.NAME).name) == (
        effort,
        "person-days",
        key,
    )
    assert (features(cases), cases.usable.sum()) == ({*FEATURES, forecast}, 20)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Customer status", ["New", "Existing", "Existing"] * 10),
        ("Status", ["New", "Existing", "Existing"] * 10),
        ("Framework used", [1, 2, 3] * 10),
        ("Kostenstelle", [4100, 4200, 4300] * 10),
        ("Prozeduren", [14, 3, 9, 27, 8] * 6),
        ("REST endpoints", [14, 3, 9, 27, 8] * 6),
        ("Working hours per week", [35, 40, 38] * 10),
    ],
)
def test_fair_features_stay_and_set_no_row_aside(name, values):
    cases = project_from(FEATURES.assign(**{name: values}, Effort=EFFORT).to_csv(index=False)).cases
    assert (name in features(cases), cases.usable.all()) == (True, True)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("spelling", ["{}", "P{:02}"])
def test_an_identifier_that_restarts_for_each_source_is_neither_feature_nor_group(spelling, shuffled):
    numbers = [*range(1, 13), *range(1, 9), *range(1, 11)]
    frame = FEATURES.assign(
        Source=["x"] * 12 + ["y"] * 8 + ["z"] * 10, ID=list(map(spelling.format, numbers)), Effort=EFFORT
    )
    cases = project_from(
        (frame.sample(frac=1, random_state=0) if shuffled else frame).to_csv(index=False)
    ).cases
    assert (cases.column("ID").role, cases.usable.all()) == (Role.IGNORED, True)


def test_an_empty_column_is_never_the_effort():
    assert project_from("Size,Effort,Hours\n1,,5\n2,,9\n3,,20\n").cases.target_column.name == "Hours"
    assert project_from("Size,Effort\n1,\n2,\n3,\n").cases.target_column is None


def test_no_row_is_a_repeat_while_no_effort_is_chosen():
    cases = project_from("Project,Start,Size\nA,2020-01-01,1\nB,2020-01-01,2\nC,2020-01-01,3\n").cases
    assert set(cases.exclusions) == {""}


def test_a_question_about_a_column_that_is_not_used_becomes_a_note():
    draft = drafted("Size;Cost;Hours\n1;1.200;10\n2;950;20\n3;2.500;40\n", options=ReadOptions())
    assert (draft.table.questions, "was read as 1.200" in draft.notes[0]) == ((), True)
