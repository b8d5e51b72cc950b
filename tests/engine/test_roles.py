import numpy as np
import pandas as pd
import pytest

from engine import InputError
from engine.cases import editing
from engine.cases.filters import isbsg_presets
from engine.cases.health import check_health
from engine.cases.importing import import_cases, reading_like, why_no_effort
from engine.cases.schema import Role
from engine.importing.planned import planned_from, reading_planned
from engine.project.inputs import read_typed
from engine.project.planned import Uncertain
from engine.project.project import Project
from engine.tables.delimited import split_text
from engine.tables.export import export_tables
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import interpret, load_table
from tests.data import drafted, imported, isbsg_like, needs_data, project_from, projects

FEATURES, EFFORT = projects(60)
SIZE, RANDOM = FEATURES["size"], np.random.default_rng(5)
GUESS = (EFFORT * RANDOM.lognormal(0, 0.25, 60)).round()


def table(text, options=None):
    found = interpret([split_text(text)], options or ReadOptions())
    assert not found.questions
    return found


def cases_with(effort=EFFORT, **columns):
    return import_cases(table(FEATURES.assign(**columns, Effort=effort).to_csv(index=False)))


def left_out(cases):
    return {column.name for column in cases.columns if column.role not in (Role.FEATURE, Role.EFFORT)}


@needs_data
@pytest.mark.parametrize(
    ("name", "effort", "never", "fair"),
    [
        ("desharnais.arff", "Effort", "Project Length YearEnd", "PointsNonAjust Language"),
        ("Desharnais.csv", "Effort", "id Project Length YearEnd", "PointsAjust"),
        ("desharnais-train.xls", "Effort", "ID", "PointsAdjust"),
        ("maxwell.arff", "Effort", "Duration", "Size T01 App"),
        (
            "china.arff",
            "Effort",
            "ID N_effort PDR_AFP PDR_UFP NPDR_AFP NPDU_UFP Duration Dev.Type",
            "AFP Added",
        ),
        ("COCOMO-81.csv", "actual", "num", "loc time sced"),
        ("nasa93.arff", "act_effort", "recordnumber", "time equivphyskloc"),
        ("miyazaki94.arff", "MM", "ID", "KLOC"),
        (
            "kitchenham.arff",
            "Actual.effort",
            "Project Actual.duration",
            "First.estimate Adjusted.function.points",
        ),
        ("albrecht.arff", "Effort", "", "AdjFP RawFPcounts"),
        ("kemerer.arff", "EffortMM", "ID Duration", "KSLOC"),
        (
            "isbsg10.arff",
            "S_effort",
            "ID N_effort N_effort_level1 N_PDR N_PDR1 SDR PET PIT TOT_Defects",
            "FS",
        ),
        ("usp05.arff", "Effort", "ID", "UFP Lang TeamSize"),
        ("UCP_Dataset.csv", "Real_Effort_Person_Hours", "Project_No Real_P20", "UUCW TCF"),
        (
            "Sip-task-info.csv",
            "HoursActual",
            "TaskNumber StatusCode DeveloperHoursActual TaskPerformance DeveloperPerformance",
            "HoursEstimate",
        ),
        (
            "CESAW_task_fact.csv",
            "task_actual_time_minutes",
            "plan_item_key task_actual_complete_date",
            "task_plan_time_minutes",
        ),
    ],
)
def test_public_files_get_their_roles(name, effort, never, fair):
    cases = imported(name, effort if name == "isbsg10.arff" else None)
    assert cases.with_role(Role.EFFORT).name == effort
    assert set(never.split()) <= left_out(cases)
    assert not set(fair.split()) & left_out(cases)


@needs_data
def test_the_quirks_of_public_files():
    assert all(name in why_no_effort(imported("isbsg10.arff")) for name in ("N_effort", "S_effort"))
    cesaw, sip = imported("CESAW_task_fact.csv"), imported("Sip-task-info.csv")
    assert (cesaw.column("plan_item_key").role, cesaw.column("person_key").kind) == (
        Role.GROUP,
        Kind.CATEGORY,
    )
    tasks = sip.frame.drop_duplicates("TaskNumber")
    assert (len(sip), len(tasks), round(tasks["HoursActual"].sum())) == (12_299, 10_266, 95_002)
    finished = tasks[tasks["StatusCode"].isin(["FINISHED", "COMPLETED", "RELEASED", "CHRONICLE"])]
    assert sip.training.effort.sum() == pytest.approx(finished["HoursActual"].sum())


@pytest.mark.parametrize(
    "columns",
    [
        {"a": (EFFORT / 152).round(2)},
        {"a": np.log(EFFORT).round(3)},
        {"a": (EFFORT / SIZE).round(1)},
        {"a": (100 * SIZE / EFFORT).round(2)},
        {"a": (EFFORT / (SIZE + 100 * FEATURES["team"])).round(2)},
        {"a": EFFORT - GUESS, "Estimate": GUESS},
        {"a": (100 * (EFFORT / GUESS - 1)).round(), "Estimate": GUESS},
        dict(zip("abc", (RANDOM.dirichlet([4, 6, 3], 60).T * EFFORT).round(), strict=True)),
    ],
    ids=["unit", "log", "rate", "productivity", "rate over a sum", "difference", "overrun", "parts"],
)
def test_leaks_are_found_by_their_values_alone(columns):
    cases = cases_with(**columns)
    assert left_out(cases) == set(columns) - {"Estimate"}
    assert cases.column("a").reason


@pytest.mark.parametrize(
    "name",
    [
        "Duration (months)",
        "Defects found",
        "Total cost",
        "Test hours",
        "actualTeamSize2 days",
        "Schedule overrun",
    ],
)
def test_outcomes_are_found_by_their_names(name):
    assert left_out(cases_with(**{name: RANDOM.integers(1, 30, 60)})) == {name}


@pytest.mark.parametrize(
    "name",
    [
        "Planned duration",
        "Estimated hours",
        "Team experience (months)",
        "Number of screens",
        "Real-time",
        "Budget",
    ],
)
def test_fair_columns_stay_however_well_they_predict(name):
    assert left_out(cases_with(**{name: (EFFORT * RANDOM.lognormal(0, 0.08, 60)).round()})) == set()


@pytest.mark.parametrize("seed", range(12))
def test_honest_tables_raise_no_alarm_whatever_their_length(seed):
    features, effort = projects(6 + seed**2, seed, noise=0.15)
    assert left_out(import_cases(table(features.assign(Effort=effort).to_csv(index=False)))) == set()


def test_calculated_effort_and_integer_codes_are_pointed_out():
    cases = cases_with(effort=20 * SIZE, Platform=RANDOM.integers(1, 5, 60))
    assert cases.column("size").role is Role.FEATURE
    assert {"calculated", "codes:Platform"} <= {
        key for finding in check_health(cases) for key in finding.keys
    }


def test_cost_is_offered_when_hours_are_mostly_empty():
    cases = import_cases(
        table(
            FEATURES.assign(Hours=np.where(np.arange(60) < 9, EFFORT, np.nan), Cost=EFFORT * 90).to_csv(
                index=False
            )
        )
    )
    assert '"Hours" (9 of 60 rows filled) and "Cost" (60 of 60 rows filled)' in why_no_effort(cases)


TRACKER = """Task,Team,Status,Points,Hours
T1,Web,Done,1,5
T2,Web,Done,2,9
T2,Core,Done,2,9
T3,Core,In Progress,3,2
T4,Core,Done,5,30
T5,Web,Cancelled,8,1
"""


def test_repeated_and_unfinished_rows_are_set_aside_whatever_the_order():
    header, *rows = TRACKER.splitlines()
    cases, backwards = (import_cases(table("\n".join([header, *order]))) for order in (rows, rows[::-1]))
    assert (cases.training.effort.tolist(), len(cases), len(cases.set_aside_counts)) == ([5, 9, 30], 6, 3)
    assert cases.training.features["Team"].tolist() == backwards.training.features["Team"].tolist()[::-1]


@pytest.mark.parametrize(
    ("sold", "actual"),
    [
        ("Hours sold", "Time booked"),
        ("Scoped hours", "Tracked time"),
        ("Original Estimate", "Completed Work"),
        ("Charge estimée (j/h)", "Charge réelle (j/h)"),
        ("Geschätzte Stunden", "Ist-Stunden"),
    ],
)
def test_the_actual_is_the_effort_and_the_forecast_a_feature(sold, actual):
    cases = import_cases(table(FEATURES.assign(**{sold: GUESS, actual: EFFORT}).to_csv(index=False)))
    assert (cases.column(actual).role, cases.column(sold).role) == (Role.EFFORT, Role.FEATURE)


@pytest.mark.parametrize(
    ("name", "values", "usable"),
    [
        ("Statut", ["Terminé", "En cours", "En cours"], 20),
        ("Completed?", ["Yes", "No", "Yes"], 40),
        ("% complete", [100, 100, 10], 40),
        ("Tender", ["Open", "Closed", "Open"], 60),
    ],
)
def test_how_far_the_work_got(name, values, usable):
    assert cases_with(**{name: values * 20}).usable.sum() == usable


def test_a_job_that_recurs_every_year_is_no_repeat():
    assert import_cases(
        table("Project,Year,Size,Hours\nAudit,2021,1,9\nAudit,2022,1,9\nShop,2022,4,50\n")
    ).usable.all()


@pytest.mark.parametrize(
    ("known", "name", "new", "expected"),
    [
        (["0.1", "0.5", "0.8"], "Reuse", "30%", 0.3),
        (["10%", "50%", "80%"], "Reuse", "0.3", 30),
        (["10", "50", "80"], "Reuse", "30%", 30),
        (["10", "50", "80"], "reuse (share)", "30", 30),
        (["10 h", "50 h", "80 h"], "Reuse (days)", "2", 16),
    ],
)
def test_planned_values_arrive_in_the_historys_unit(known, name, new, expected):
    cases = import_cases(
        table("Reuse,Effort\n" + "".join(f"{cell},{n + 7}\n" for n, cell in enumerate(known)))
    )
    planned = planned_from(cases, table(f"Title,{name}\nNext,{new}\n", reading_like(cases, ReadOptions())))
    assert planned[0].inputs == {"Reuse": pytest.approx(expected)}


def test_importing_again_updates_by_name_appends_and_keeps_roles():
    cases = editing.exclude_rows(
        editing.set_role(import_cases(table(TRACKER)), ["Team"], Role.IGNORED), [0], "mine"
    )
    more = "HOURS;task;status;Note\n20;t3;done;x\n6;T1;Done;y\n2 days;T6;Done;z\n".replace(
        "20;", "20 h;"
    ).replace("6;T1", "6 h;T1")
    draft = drafted(more, Project(cases))
    merged, added, updated = draft.project.cases, *map(draft.review.counts.get, ("added", "updated"))
    assert (added, updated, merged.column("Team").role, merged.column("Note").role) == (
        1,
        2,
        Role.IGNORED,
        Role.IGNORED,
    )
    assert merged.training.effort.tolist() == [9, 20, 30, 16]
    assert (merged.frame["Points"][3], merged.exclusions[0]) == (3, "mine")
    with pytest.raises(InputError, match="None of this table's columns"):
        drafted("a,b\n1,2\n", Project(cases))


def test_the_isbsg_filters_on_a_workbook_the_size_of_the_release(tmp_path):
    frame = isbsg_like()
    export_tables(tmp_path / "release.xlsx", {"Notes": pd.DataFrame({"About": ["Generated"]}), "Data": frame})
    cases = import_cases(load_table(tmp_path / "release.xlsx", ReadOptions()), effort="Summary Work Effort")
    assert (cases.frame.shape, cases.column("Application Type").kind) == ((11_848, 233), Kind.SEVERAL)
    steps = [
        frame["Data Quality Rating"].isin(["A", "B"]),
        frame["UFP rating"] == "A",
        frame["Resource Level"] == 1,
        frame["Development Type"] == "New Development",
        frame["Count Approach"].isin(["IFPUG 4+", "NESMA"]),
        frame["Normalised Work Effort"] / frame["Summary Work Effort"] <= 1.2,
    ]
    preset = isbsg_presets(list(cases.frame))["ISBSG new developments"]
    assert editing.set_filters(cases, preset).left_after_each_filter() == [
        11_848,
        *np.logical_and.accumulate(steps).sum(axis=1),
    ]
    assert isbsg_presets(["Effort"]) == {}


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        ("Estimate (hours)", "300 to 450", Uncertain(300, 375, 450)),
        ("Estimate (hours)", "300 / 350 / 450", Uncertain(300, 350, 450)),
        ("Estimate (hours)", "0 / 0 / 4", Uncertain(0, 0, 4)),
        ("Estimate (days)", "2-4", Uncertain(16, 24, 32)),
        ("Estimate (days)", "5 / 6 / 10", Uncertain(40, 48, 80)),
        ("Estimate (hours)", "5 to 10 days", Uncertain(40, 60, 80)),
        ("Estimate (hours)", "1 to 2k", Uncertain(1000, 1500, 2000)),
        ("Estimate (h)", "7", 7),
    ],
)
def test_a_span_in_a_table_of_planned_projects_stays_a_span(name, cell, expected):
    cases = import_cases(table("Project,Estimate (hours),Actual effort\nA,10,12\nB,20,31\nC,45,40\n"))
    options = reading_planned(cases, ReadOptions(convert_time=True))
    new = table(f"Project,{name}\nNext,{cell}\nOther,5 to 5\n", options)
    assert planned_from(cases, new)[0].inputs == {"Estimate (hours)": expected}
    if name == "Estimate (hours)":
        assert read_typed(cases, name, cell) == expected
    assert not any("midpoint" in note for note in new.notes)


def test_rows_in_days_join_a_history_in_hours_but_other_brackets_do_not_match():
    cases = import_cases(table("Project,Size (FP),Effort (hours)\nA,10,120\nB,20,310\nC,45,400\n"))
    merged = project_from("Project,Size (KLOC),Effort (days)\nD,3,10\n", Project(cases)).cases
    assert merged.effort.tolist() == [120, 310, 400, 80]
    assert merged.frame["Size (FP)"].isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("actual", "own", "is_found"),
    [
        ("Actual cost (EUR)", "Estimate (EUR)", True),
        ("Actual cost (EUR)", "Estimated cost", True),
        ("Actual hours", "Own estimate", True),
        ("Actual hours", "Estimate (EUR)", False),
        ("Actual cost (EUR)", "Estimated hours", False),
    ],
)
def test_the_own_estimate_is_of_what_is_estimated(actual, own, is_found):
    rows = [f"{100 + 37 * n % 90},{500 + 90 * n},{600 + 100 * n + 71 * n % 200}" for n in range(12)]
    cases = project_from("\n".join([f"Size,{own},{actual}", *rows])).cases
    assert (cases.history.own_estimate == own) == is_found
