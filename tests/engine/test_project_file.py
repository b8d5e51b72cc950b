import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import reduce
from operator import getitem, setitem

import msgspec
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.cases import editing
from engine.cases.filters import RowFilter
from engine.cases.reasons import SENTENCES
from engine.estimation.forecaster import Forecaster
from engine.importing.example import example_project
from engine.project.actuals import record_actual
from engine.recipe import Recipe
from engine.storage.archive import decode_project, encode_project, open_project, save_project
from engine.tables.labels import LabelSet
from engine.tables.options import Kind
from tests.data import FIXTURES, ROOT, project_from

PROJECT = example_project()
SAVED = encode_project(PROJECT)


def rewritten(change, saved=SAVED):
    document = json.loads(zipfile.ZipFile(io.BytesIO(saved)).read("project.json"))
    change(document)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("project.json", json.dumps(document))
    return output.getvalue()


def assert_same(opened, project):
    pd.testing.assert_frame_equal(opened.cases.frame, project.cases.frame, check_exact=True)
    assert list(opened.cases.exclusions) == list(project.cases.exclusions)
    for name in ("columns", "filters", "source", "is_synthetic", "dismissed", "prices", "fingerprint"):
        assert getattr(opened.cases, name) == getattr(project.cases, name)
    assert not replace(opened, cases=project.cases).differs_from(project)
    assert opened.results == project.results
    ours, theirs = opened.cases.provenance, project.cases.provenance
    assert (ours.edits, ours.deleted, ours.next_id) == (theirs.edits, theirs.deleted, theirs.next_id)
    assert {name: list(kinds) for name, kinds in ours.former.items()} == {
        name: list(kinds) for name, kinds in theirs.former.items()
    }


@given(text=st.text(max_size=12), number=st.floats(-1e99, 1e99), row=st.integers(0, 90), k=st.integers(1, 9))
def test_saving_and_opening_loses_nothing(text, number, row, k):
    cases = editing.set_cells(
        PROJECT.cases,
        [row],
        {"Project": [text], "Type": [text], "Platforms": [text], "Integrations": [number]},
    )
    cases = editing.exclude_rows(editing.dismiss(cases, text.encode(errors="ignore").decode()), [row], "why")
    cases = editing.set_levels(
        cases, "Sponsor", ["Sales", "Finance", "Operations", "Legal"], {"Sales": "Shop"}
    )
    project = PROJECT.with_cases(editing.set_filters(cases, [RowFilter("Started", "above", ("2018",))]))
    project = replace(project, recipe=project.recipe.changed(k=k), seed=k)
    project = project.with_estimates([Forecaster.fit(project).estimate(project, project.planned[0])])
    opened = decode_project(encode_project(project))
    assert_same(opened, project)
    assert opened.current_estimate(opened.planned[0]) is not None
    assert isinstance(opened.cases.frame["Platforms"].cat.categories[0], LabelSet)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SAVED[:-40], "damaged or cut short"),
        (SAVED[:200] + bytes([SAVED[200] ^ 1]) + SAVED[201:], "damaged"),
        (b"a,b\n1,2\n", "not a Precedent project"),
        (rewritten(lambda d: d.update(format_version=99, novelty=1)), r"newer Precedent \(format 99"),
        (rewritten(lambda d: d["recipe"].update(k=0)), r"\$\.recipe\.k"),
        (rewritten(lambda d: d["cases"]["columns"][2]["values"].pop()), 'column "Function points"'),
        (
            rewritten(lambda d: d["cases"]["columns"][3].update(levels=["one"])),
            'column "Type": a value is out of range',
        ),
        (
            rewritten(lambda d: d["cases"]["exclusions"].update({"80": {"code": "excluded"}})),
            "excluded row does not exist",
        ),
    ],
    ids=range(8),
)
def test_a_damaged_project_is_refused_by_cause_and_place(tmp_path, data, message):
    (tmp_path / "p.precedent").write_bytes(data)
    with pytest.raises(InputError, match=f"p.precedent: .*{message}"):
        open_project(tmp_path / "p.precedent")


def test_a_result_that_json_cannot_hold_does_not_spoil_the_file():
    estimate = Forecaster.fit(PROJECT).estimate(PROJECT, PROJECT.planned[0])
    project = PROJECT.with_estimates([msgspec.structs.replace(estimate, effort=float("inf"))])
    assert_same(decode_project(encode_project(project)), PROJECT)


def test_a_failed_save_leaves_the_previous_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "p.precedent"
    save_project(PROJECT, path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match=r"No space left on device\. The previous version is untouched"):
        save_project(replace(PROJECT, seed=5), path)
    assert (list(tmp_path.iterdir()), open_project(path).seed) == ([path], 0)


FIXTURE = ROOT / "tests" / "fixtures" / "format-1.precedent"


def test_a_file_of_format_1_opens_whole():
    project = open_project(FIXTURE)
    assert (len(project.cases), project.cases.frame["Project"][0], project.cases.fingerprint) == (
        81,
        "Supplier app",
        "1544d50ac4dd5ba6",
    )
    assert (
        project.cases.column("Language").labels,
        len(project.cases.filters),
        project.cases.prices[-1],
    ) == ((("COBOL", "Mainframe"),), 1, (2026, 120))
    assert [(one.name, one.scenario_of) for one in project.planned] == [
        ("CRM rewrite", None),
        ("Smaller", "CRM rewrite"),
    ]
    assert (project.planned[0].inputs["Function points"].high, project.planned[0].left_out[0].reason) == (
        500,
        "Outsourced",
    )
    assert (project.ledger[0].actual, project.ledger[1].planned.override.effort) == (1_500, 7_000)
    assert (project.recipe_name, project.conversions.currency, project.search.barred) == (
        "Ours",
        "EUR",
        ("Sponsor",),
    )
    assert project.results.feature_search.nested.searches == 10
    assert project.results.evaluation.scores[0].metrics.mae == pytest.approx(1194.709189)
    assert project.results.estimates["CRM rewrite"].effort == pytest.approx(5571.138786)
    assert (project.cases.dismissed, project.cases.exclusions[3].code) == ({"few"}, "excluded")
    assert "verbatim" not in [column.reason.code for column in project.cases.columns]
    corrected = project.with_cases(editing.set_cells(project.cases, [80], {"Cost": ["1600"]}))
    assert (corrected.ledger[0].actual, corrected.ledger[0].estimate) == (1_600, project.ledger[0].estimate)
    assert_same(decode_project(encode_project(project)), project)


def lived_in():
    """With something in every part that format 2 added."""
    project = project_from(FIXTURES / "refresh" / "unnamed-80.csv", open_project(FIXTURE))
    project = project_from("Project,Function points\nOne,10 to 20\nTwo,30\nThree,40\n", project, "planned")
    project = record_actual(project.without_planned(4), 3, 99, date(2026, 1, 5))
    cases = editing.delete_rows(editing.set_cells(project.cases, [1], {"Integrations": ["77"]}), range(5, 75))
    project = project.with_cases(editing.set_filters(cases, []))
    return project.with_cases(
        editing.set_kind(project.cases, ["Function points", "Sponsor", "Started"], Kind.TEXT)
    )


LIVED_IN = encode_project(lived_in())


def test_the_file_holds_codes_and_not_sentences():
    text = zipfile.ZipFile(io.BytesIO(LIVED_IN)).read("project.json").decode()
    assert not [sentence for sentence in SENTENCES.values() if sentence in text]
    assert (
        decode_project(LIVED_IN).cases.column("Started").reason == "A column of this kind cannot be the date."
    )


def test_a_new_setting_leaves_saved_results_current():
    later = msgspec.defstruct("Later", [("novelty", int, 0)], bases=(Recipe,), frozen=True, kw_only=True)
    same, other = (later(**msgspec.structs.asdict(PROJECT.recipe), novelty=value) for value in (0, 1))
    assert PROJECT.input_digest(same) == PROJECT.input_digest(PROJECT.recipe) != PROJECT.input_digest(other)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            yield from places(value[key], (*path, key))


@settings(max_examples=400)
@given(
    place=st.integers(0, 10**6),
    saved=st.sampled_from([FIXTURE.read_bytes(), LIVED_IN]),
    junk=st.sampled_from(
        [None, -1, 0, 1e308, 10**30, "", "x", "category", "effort", [], [[]], {}, True, "DELETE"]
    ),
)
def test_any_changed_value_opens_or_is_refused_clearly(place, saved, junk):
    def change(document):
        every = list(places(document))[1:]
        *parents, key = every[place % len(every)]
        holder = reduce(getitem, parents, document)
        holder.pop(key) if junk == "DELETE" else setitem(holder, key, junk)

    try:
        project = decode_project(rewritten(change, saved))
    except InputError:
        return
    assert_same(decode_project(encode_project(project)), project)


@settings(max_examples=300)
@given(
    place=st.one_of(st.integers(0, 60), st.integers(-90, -1), st.integers(0, len(SAVED) - 1)),
    byte=st.integers(0, 255),
)
def test_any_changed_byte_opens_unchanged_or_is_refused(place, byte):
    data = bytearray(SAVED)
    data[place] = byte
    with suppress(InputError):
        assert_same(decode_project(bytes(data)), PROJECT)


KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from engine.storage.archive import open_project, save_project
path, versions = Path(sys.argv[1]), [open_project(Path(name)) for name in sys.argv[2:]]
save_project(versions[0], path)
random.seed(0)
for _ in range(200):
    if not (child := os.fork()):
        while True:
            save_project(versions[1], path), save_project(versions[0], path)
    time.sleep(random.uniform(0.002, 0.03))
    os.kill(child, signal.SIGKILL), os.waitpid(child, 0)
    print(open_project(path).seed, flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks, to kill 200 saves quickly")
def test_a_save_killed_at_200_random_points_leaves_the_old_or_the_new_version(tmp_path):
    versions = [tmp_path / f"{seed}.precedent" for seed in (1, 2)]
    for seed, path in enumerate(versions, start=1):
        save_project(replace(PROJECT, seed=seed), path)
    done = subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path / "p.precedent", *versions],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (len(done.stdout.split()), set(done.stdout.split())) == (200, {"1", "2"}), done.stderr
    assert list(tmp_path.glob(".p.precedent.*.tmp")), "no kill landed inside a write"


def test_a_folder_that_cannot_be_written_to_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Could not save p\.precedent in .*gone"):
        save_project(PROJECT, tmp_path / "gone" / "p.precedent")
