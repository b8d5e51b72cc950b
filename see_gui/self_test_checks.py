"""What the self-test does, in order. A frozen build fails only when a library is first used, so each is used."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from engine.project.file import open_project
from engine.recipe import Search
from engine.tables.export import export_tables
from see_gui.document import Document
from see_gui.importing.dialog import ImportDialog
from see_gui.self_test import Driver, expect
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.selection.tab import SelectionTab
from see_gui.tabs.tab import Tab

SomeTab = TypeVar("SomeTab", bound=Tab)


def _document(driver: Driver) -> Document:
    if driver.window.document is None:
        raise RuntimeError("no project is open")
    return driver.window.document


def _tab(driver: Driver, kind: type[SomeTab]) -> SomeTab:
    if driver.window.workspace is None:
        raise RuntimeError("no project is open")
    tab = driver.window.workspace.show_tab(kind)
    driver.settle()
    return tab


def _example(driver: Driver) -> None:
    driver.window.files.open_example()
    driver.settle()
    tab = _tab(driver, CaseBaseTab)
    expect(tab.table.source.rowCount() == 80 and tab.health.isEnabled(), "the case base is not shown")
    for name in ("chart.png", "chart.svg"):
        tab.plot.save(driver.folder / name)
        expect((driver.folder / name).stat().st_size > 2_000, f"{name} is empty")


def _estimate(driver: Driver) -> None:
    tab, efforts = _tab(driver, EstimationTab), []
    for size in ("60", "1500"):
        tab.form.fields["Function points"].editor.setText(size)
        driver.settle()
        efforts.append(tab.estimate.effort if tab.estimate else 0)
    expect(0 < efforts[0] < efforts[1], f"a small and a large project were estimated at {efforts}")


def _search(driver: Driver) -> None:
    view, fronts = _tab(driver, SelectionTab).front, []
    _document(driver).edit(
        "evolve", lambda project: replace(project, search=Search(may_enumerate=False, generations=10))
    )
    for start in (view.start_search, view.start_proof):
        start()
        driver.settle()
        fronts.append(view.found.selection if view.found and view.found.honest else None)
    expect(fronts[0] and not fronts[0].exact, "MASE found no front")
    expect(
        fronts[1] and fronts[1].exact and "Function points" in fronts[1].knee.features,
        "the exact front is wrong",
    )


def _formats(driver: Driver) -> None:
    cases = _document(driver).cases
    for name in ("table.csv", "table.xlsx"):
        export_tables(driver.folder / name, {"Projects": cases.frame})
        driver.window.files.import_cases(driver.folder / name)
        driver.settle()
        dialog = driver.window.findChild(ImportDialog)
        expect(
            dialog and dialog.draft and dialog.draft.preview.fingerprint == cases.fingerprint,
            f"{name} was misread",
        )
        if dialog:
            dialog.reject()
        driver.settle()


def _save_and_open(driver: Driver) -> None:
    path, before = driver.folder / "Précédent 先例.precedent", _document(driver).project
    driver.window.files.save_to(path)
    driver.settle()
    expect(open_project(path).results == before.results, "the results were not saved")
    driver.window.files.open_path(path)
    driver.settle()
    after = _document(driver).project
    expect(after is not before and after.planned == before.planned, "the planned projects did not come back")
    expect(after.cases.frame.equals(before.cases.frame), "the cases did not come back")


CHECKS: dict[str, Callable[[Driver], None]] = {
    "example, health and charts": _example,
    "estimate": _estimate,
    "feature search": _search,
    "export and import": _formats,
    "save and open": _save_and_open,
}
