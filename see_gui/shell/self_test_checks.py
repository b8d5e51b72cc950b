"""What the self-test does, in order. A frozen build fails only when a library is first used, so each is used."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.evaluation.plans import EvaluationPlan
from engine.evaluation.splits import Protocol
from engine.recipe import RECIPES, Family, Search
from engine.storage.archive import open_project
from engine.tables.export import export_tables
from engine.tables.reader import read_table
from see_gui.core.document import Document
from see_gui.importing.dialog import ImportDialog
from see_gui.report.command import make_report
from see_gui.shell.driver import Driver, expect
from see_gui.shell.help import AboutBox, HelpWindow
from see_gui.tabs.augmentation.tab import AugmentationTab
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.portfolio_view import PortfolioView
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.estimation.what_if_view import WhatIfView
from see_gui.tabs.evaluation.tab import EvaluationTab
from see_gui.tabs.selection.paper_view import PaperView
from see_gui.tabs.selection.recipe_view import RecipeView
from see_gui.tabs.selection.shap_view import ShapView
from see_gui.tabs.selection.tab import SelectionTab
from see_gui.tabs.tab import Tab


def _document(driver: Driver) -> Document:
    if driver.window.document is None:
        raise RuntimeError("no project is open")
    return driver.window.document


def _tab[SomeTab: Tab](driver: Driver, kind: type[SomeTab]) -> SomeTab:
    if driver.window.workspace is None:
        raise RuntimeError("no project is open")
    tab = driver.window.workspace.show_tab(kind)
    driver.settle()
    return tab


def _view[Widget: QWidget](
    driver: Driver, tab: type[SelectionTab | EstimationTab], title: str, kind: type[Widget]
) -> Widget:
    view = _tab(driver, tab).pages.show_page(title)
    driver.settle()
    assert isinstance(view, kind)
    return view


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
    ours = _view(driver, SelectionTab, "Pareto front", RecipeView)
    ours.start_search()
    driver.settle()
    expect(ours.found and "Function points" in (ours.found.suggested or ()), "the recipe's front is wrong")
    view, fronts = _view(driver, SelectionTab, "The MASE paper's front", PaperView), []
    _document(driver).edit(
        "evolve", lambda project: replace(project, search=Search(may_enumerate=False, generations=10))
    )
    for start in (view.start_search, view.start_proof):
        start()
        driver.settle()
        fronts.append(view.found.selection if view.found and view.found.nested else None)
    expect(fronts[0] and not fronts[0].exact, "MASE found no front")
    expect(
        fronts[1] and fronts[1].exact and "Function points" in fronts[1].knee.features,
        "the exact front is wrong",
    )


def _shap(driver: Driver) -> None:
    view = _view(driver, SelectionTab, "SHAP weights", ShapView)
    view.start()
    view.compare.click()
    driver.settle()
    shares = view.shares.result
    expect(
        shares is not None and len(shares.columns) == len(get_args(Family)),
        view.shares.failure or "a family is missing",
    )
    expect(shares is not None and (shares.loc["Function points"] > 0.1).all(), "a family missed the size")


def _mixup(driver: Driver) -> None:
    document = _document(driver)
    document.set_recipe("mix", RECIPES["mixup"].changed(imputation="forest"))
    found = _tab(driver, AugmentationTab).augmented
    expect(found.result and len(found.result.table) == 240, found.failure or "no synthetic cases were made")
    expect(_tab(driver, EstimationTab).estimate, "a local model gave no estimate")
    document.undo_stack.undo()


def _evaluation(driver: Driver) -> None:
    _document(driver).edit(
        "shorten",
        lambda project: replace(project, plan=EvaluationPlan(protocol=Protocol(folds=2, repeats=1))),
    )
    tab = _tab(driver, EvaluationTab)
    tab.start()
    driver.settle()
    expect(tab.found and tab.found.is_finished and len(tab.found.scores) == 6, "a method was not evaluated")


def _decision(driver: Driver) -> None:
    findings = _view(driver, EstimationTab, "What if", WhatIfView).findings
    expect(findings.result and findings.result.others, findings.failure or "there is no cross-check")
    portfolio = _view(driver, EstimationTab, "Portfolio", PortfolioView).plan
    expect(
        portfolio.result and len(portfolio.result.portfolio.counted) == 2,
        portfolio.failure or "there is no total",
    )
    tab, paths = _tab(driver, EstimationTab), [driver.folder / "report.pdf", driver.folder / "report.html"]
    tab.commit.click()
    assert tab.forecasting.forecaster is not None
    make_report(
        tab.context, tab.forecasting.forecaster, tab.forecasting.scheduler, tab.forecasting.planned, paths
    )
    driver.settle()
    expect(_document(driver).project.ledger, "the estimate was not committed")
    expect(
        paths[0].read_bytes().startswith(b"%PDF") and b"CRM rewrite" in paths[1].read_bytes(),
        "the report is wrong",
    )


def _small_samples(folder: Path) -> list[Path]:
    """The formats that Precedent reads but does not write, each with efforts of 10, 20 and 40."""
    rows = [("Size", "Effort"), (1, 10), (2, 20), (3, 40)]
    (folder / "small.tsv").write_text(
        "".join(f"{size}\t{effort}\n" for size, effort in rows), encoding="utf-16"
    )
    attributes = "@relation small\n@attribute Size real\n@attribute Effort real\n@data\n"
    (folder / "small.arff").write_text(
        attributes + "".join(f"{size},{effort}\n" for size, effort in rows[1:])
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(folder / "small.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>',
        )
    return sorted(folder.glob("small.*"))


def _help(driver: Driver) -> None:
    pages, about = HelpWindow(driver.window, "estimation"), AboutBox(driver.window)
    expect("P80" in pages.text.toPlainText(), "the help pages are missing")
    for name in ("moocore", "XGBoost", "OpenSSL"):
        expect(about.names.findItems(name, Qt.MatchFlag.MatchExactly), f"the licence of {name} is missing")


def _formats(driver: Driver) -> None:
    cases = _document(driver).cases
    for name in ("table.csv", "table.xlsx"):
        export_tables(driver.folder / name, {"Projects": cases.frame})
    for path in (driver.folder / "table.csv", driver.folder / "table.xlsx", *_small_samples(driver.folder)):
        driver.window.files.imports.import_cases(path)
        driver.settle()
        dialog = driver.window.findChild(ImportDialog)
        if dialog is None or dialog.origin.name != path.name or dialog.draft is None:
            raise RuntimeError(
                f"{path.name} was not opened: {dialog.problem.text() if dialog else 'no dialog'}"
            )
        read = dialog.draft.preview.effort.tolist()
        wanted = [10, 20, 40] if path.stem == "small" else cases.effort.tolist()
        expect(read == wanted, f"{path.name} was misread: its efforts start with {read[:3]}")
        dialog.reject()
        driver.settle()


def _encodings(driver: Driver) -> None:
    """Telling legacy encodings apart takes chardet's compiled parts and its models."""
    names, path = ["Личный кабинет", "Складской учёт", "Расчёт зарплаты"], driver.folder / "legacy.csv"
    path.write_text("Проект;Часы\n" + "".join(f"{name};10\n" for name in names), encoding="cp1251")
    expect(read_table(path).iloc[:, 0].tolist() == names, "Windows-1251 was misread")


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
    "SHAP, for every model family": _shap,
    "Mixup, imputation and a local model": _mixup,
    "evaluation": _evaluation,
    "what-if, portfolio, ledger and report": _decision,
    "export and import": _formats,
    "text encodings": _encodings,
    "help and licences": _help,
    "save and open": _save_and_open,
}
