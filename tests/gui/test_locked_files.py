from contextlib import ExitStack

from engine import read_table
from engine.runtime.saving import write_atomically
from engine.storage.archive import open_project
from engine.tables.export import export_tables
from resources import EXAMPLE
from see_gui.tabs.case_base.tab import CaseBaseTab
from tests.locks import held_open, only_on_windows

pytestmark = only_on_windows


def test_a_workbook_that_is_open_elsewhere_is_imported_or_the_reason_is_given(user):
    path = user.folder / "History.xlsx"
    export_tables(path, {"Projects": read_table(EXAMPLE)})
    with held_open(path, others_may_read=False):
        user.window.files.open_path(path)
        user.settle()
    assert "open in another program" in user.window.banner.text
    with held_open(path):
        user.import_file(path)
    assert len(user.document.cases) == 80


def test_saving_over_a_locked_file_loses_nothing_and_works_once_it_is_free(example):
    path = example.folder / "Größe 先例" / "Ours.precedent"
    path.parent.mkdir()
    example.window.files.save_to(path)
    model = example.tab(CaseBaseTab).table.source
    before = path.read_bytes()
    model.setData(model.index(0, 0), "Renamed")
    with held_open(path):
        example.menu("Save")
    assert "open in another program" in example.window.banner.text
    assert example.window.isWindowModified()
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    example.menu("Save")
    assert open_project(path).cases.frame["Project"][0] == "Renamed"


def test_saving_outlasts_a_brief_lock(tmp_path, monkeypatch):
    path = tmp_path / "scanned"
    path.write_bytes(b"old")
    with ExitStack() as scanner:
        scanner.enter_context(held_open(path))
        monkeypatch.setattr("engine.runtime.saving.time.sleep", lambda _: scanner.close())
        write_atomically(path, b"new")
    assert path.read_bytes() == b"new"
