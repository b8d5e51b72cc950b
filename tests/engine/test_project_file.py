import io
import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.cases import editing
from engine.cases.filters import RowFilter
from engine.labels import LabelSet
from engine.project.example import example_project
from engine.project.file import decode_project, encode_project, open_project, save_project
from engine.project.forecaster import Forecaster

PROJECT = example_project()
SAVED = encode_project(PROJECT)


def rewritten(change):
    document = json.loads(zipfile.ZipFile(io.BytesIO(SAVED)).read("project.json"))
    change(document)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("project.json", json.dumps(document))
    return output.getvalue()


def assert_same(opened, project):
    pd.testing.assert_frame_equal(opened.cases.frame, project.cases.frame, check_exact=True)
    assert list(opened.cases.exclusions) == list(project.cases.exclusions)
    for name in ("columns", "filters", "source", "is_synthetic", "dismissed", "fingerprint"):
        assert getattr(opened.cases, name) == getattr(project.cases, name)
    assert not replace(opened, cases=project.cases).differs_from(project)
    assert opened.results == project.results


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
        (rewritten(lambda d: d["cases"]["exclusions"].update({"80": "x"})), "excluded row does not exist"),
    ],
    ids=range(8),
)
def test_a_damaged_project_is_refused_by_cause_and_place(tmp_path, data, message):
    (tmp_path / "p.precedent").write_bytes(data)
    with pytest.raises(InputError, match=f"p.precedent: .*{message}"):
        open_project(tmp_path / "p.precedent")


def test_a_failed_save_leaves_the_previous_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "p.precedent"
    save_project(PROJECT, path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match=r"No space left on device\. The previous version is untouched"):
        save_project(replace(PROJECT, seed=5), path)
    assert (list(tmp_path.iterdir()), open_project(path).seed) == ([path], 0)
