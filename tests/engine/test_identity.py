"""Which rows of a newer file are known projects, however the files number and name them."""

import numpy as np
import pandas as pd
import pytest

from engine.cases import editing
from engine.tables.options import ReadOptions
from tests.data import drafted, project_from

_RANDOM = np.random.default_rng(1)
ALL = pd.DataFrame(
    {
        "Project": [f"{first}{last}" for first in ("Bel", "Cor", "Dal", "Fen") for last in "aeiouy"],
        "Size": _RANDOM.permutation(np.arange(50, 900))[:24],
        "Language": _RANDOM.choice(["Java", "Python", "Cobol"], 24),
        "Team": _RANDOM.integers(2, 10, 24),
    }
).assign(**{"Effort (hours)": lambda rows: (rows["Size"] * _RANDOM.uniform(5, 12, 24)).round()})
NAMELESS = ALL.drop(columns="Project")
NUMBERINGS = {
    "": lambda row: row,
    "#": lambda row: f"{row + 1}.",
    "Project ID": lambda row: f"P{row + 1:03}",
    "Row": lambda row: row + 2,
    "Pos": lambda row: 10 * row + 10,
}


def text(rows, numbering=None):
    numbers = {} if numbering is None else {numbering: map(NUMBERINGS[numbering], range(len(rows)))}
    return rows.assign(**{name: list(cells) for name, cells in numbers.items()}).to_csv(index=False)


def outcome(newer, project):
    counts = drafted(newer, project).review.counts
    return counts["added"], counts["updated"]


@pytest.mark.parametrize("rows", [ALL, NAMELESS], ids=["named", "nameless"])
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_every_way_of_counting_rows(rows, numbering):
    project = project_from(text(rows[:12], numbering))
    assert outcome(text(rows[4:16], numbering), project) == (4, 0)
    assert outcome(text(rows[13::-1], numbering), project) == (2, 0)
    assert outcome(text(rows.iloc[[*range(11), 20]], numbering), project) == (1, 0)
    both_years = project_from(text(rows[12:], numbering), project)
    assert (len(both_years.cases), outcome(text(rows, numbering), both_years)) == (24, (0, 0))


def test_a_deleted_number_does_not_keep_out_next_years():
    project = project_from(text(NAMELESS[:12], "Project ID"))
    project = project.with_cases(editing.delete_rows(project.cases, range(1, 6)))
    assert outcome(text(NAMELESS[12:], "Project ID"), project) == (12, 0)


def test_a_key_goes_before_the_name():
    rows = ALL.assign(**{"Project ID": 4_000 + 7 * ALL.index})
    project = project_from(text(rows[:12]))
    renamed = rows[3:4].assign(**{"Project": "Phoenix", "Effort (hours)": 77})
    namesake = rows[3:4].assign(**{"Project ID": 9_000, "Effort (hours)": 77})
    assert (outcome(text(renamed), project), outcome(text(namesake), project)) == ((0, 1), (1, 0))


def test_keys_match_without_their_leading_zeros():
    rows = NAMELESS.assign(ID=7 * ALL.index + 3)
    padded = rows.assign(ID=rows["ID"].map("{:05}".format))
    assert outcome(text(rows[:13]), project_from(text(padded[:12]))) == (1, 0)
    assert outcome(text(padded[:13]), project_from(text(rows[:12]))) == (1, 0)


def test_corrections_are_not_doubled():
    rounded = NAMELESS[:12].assign(**{"Effort (hours)": NAMELESS["Effort (hours)"] + 0.5})
    assert outcome(text(rounded), project_from(text(NAMELESS[:12]))) == (0, 12)
    recounted = ALL[:12].copy()
    recounted.loc[0, ["Size", "Team", "Effort (hours)"]] += 1
    assert outcome(text(recounted), project_from(text(ALL[:12]))) == (0, 1)


def test_a_planned_number_that_carries_on_the_history_is_its_key():
    rows = NAMELESS.assign(ID=ALL.index + 1)
    planned = rows[12:14].drop(columns="Effort (hours)").assign(Size=[10, 20], Team=1)
    project = project_from(text(planned), project_from(text(rows[:12])), "planned")
    assert drafted(text(rows[:14]), project).review.finished == {12: "13", 13: "14"}


def test_reworded_headings_of_the_name_and_the_effort():
    newer = ALL[:14].rename(columns={"Project": "Name", "Effort (hours)": "Actual hours"})
    draft = drafted(text(newer), project_from(text(ALL[:12])))
    assert draft.project.cases.frame.to_numpy().tolist() == ALL[:14].to_numpy().tolist()
    assert '"Actual hours" was taken to be "Effort (hours)".' in draft.notes


def test_a_heading_that_gains_a_unit_overrules_the_one_that_was_named(tmp_path):
    (path := tmp_path / "h.csv").write_text(text(ALL[:12].rename(columns={"Effort (hours)": "Effort"})))
    project = project_from(path, options=ReadOptions(units={"Effort": "days"}))
    path.write_text(text(ALL[12:13]))
    assert project_from(path, project).cases.effort[12] == ALL["Effort (hours)"][12] / 8


def test_keys_hold_although_every_row_has_changed_in_several_columns():
    rows = NAMELESS[:12].assign(Defects=1)
    later = rows.assign(**{name: rows[name] + 1 for name in ("Size", "Defects", "Effort (hours)")})
    assert outcome(text(later, "Project ID"), project_from(text(rows, "Project ID"))) == (0, 12)


@pytest.mark.parametrize("rows", [ALL, NAMELESS], ids=["named", "nameless"])
def test_numbers_that_start_again_at_1001_or_make_room_for_a_row(rows):
    project = project_from(text(rows[:12].assign(ID=range(1_001, 1_013))))
    assert outcome(text(rows[12:].assign(ID=range(1_001, 1_013))), project) == (12, 0)
    newer = rows.iloc[[*range(11), 20, 11]].assign(No=range(1, 14))
    newer.loc[11, "Effort (hours)"] += 3
    assert outcome(text(newer), project_from(text(rows[:12].assign(No=range(1, 13))))) == (1, 1)


def test_keys_that_another_tool_has_reissued():
    project = project_from(text(ALL[:12].assign(Key=[f"PRJ-{3 * n + 100}" for n in range(12)])))
    newer = ALL[:14].assign(Key=[f"N-{7 * n + 5}" for n in range(14)])
    newer.loc[1, "Effort (hours)"] += 3
    assert outcome(text(newer), project) == (2, 12)


def test_two_plans_of_one_name_both_finish():
    rows = ALL[:14].assign(Project=[*ALL["Project"][:12], "Upgrade", "Upgrade"])
    project = project_from(text(rows[12:].iloc[:, :-1]), project_from(text(rows[:12])), "planned")
    assert drafted(text(rows), project).review.finished == {12: "Upgrade", 13: "Upgrade 2"}


def test_a_plan_ends_under_its_key_whatever_its_name_has_become():
    rows = ALL[:13].assign(Key=[f"PRJ-{3 * n + 100}" for n in range(13)])
    plan = text(rows[12:].drop(columns="Effort (hours)").assign(Project="Working title", Size=5))
    project = project_from(plan, project_from(text(rows[:12])), "planned")
    assert not project_from(plan, project, "planned").differs_from(project)
    assert drafted(text(rows), project).review.finished == {12: "Working title"}


def test_a_correction_in_a_window_of_mostly_known_rows():
    newer = NAMELESS[4:13].copy()
    newer.loc[6, "Effort (hours)"] += 1
    assert outcome(text(newer), project_from(text(NAMELESS[:12]))) == (1, 1)


SIX = pd.DataFrame(
    {"Size": [100, 250, 80, 400, 120, 310, 90], "Effort": [900, 2100, 700, 3900, 950, 2800, 600]}
)


@pytest.mark.parametrize("row", [0, 2, 5])
def test_a_correction_in_a_short_nameless_history(row):
    project, newer = project_from(text(SIX[:6])), SIX.copy()
    newer.loc[row, "Effort"] += 35
    assert outcome(text(newer), project) == (1, 1)
    newer.loc[row, "Size"] += 5
    review = drafted(text(newer), project).review
    assert review.changes.doubts == {row: row}
    assert "may be" in review.doubt


@pytest.mark.parametrize("rows", [ALL, NAMELESS], ids=["named", "nameless"])
def test_a_row_whose_key_and_figures_have_both_changed_is_asked_about(rows):
    rows = rows.assign(ID=[f"K{7 * n + 100}" for n in range(len(rows))])
    project, newer = project_from(text(rows[:6])), rows[:8].copy()
    newer.loc[2, ["ID", "Effort (hours)"]] = "K9", 77
    assert drafted(text(newer), project).review.changes.doubts == {2: 2}
    assert not drafted(text(rows[1:8]), project).review.doubt
