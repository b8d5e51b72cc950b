"""Make the pictures in docs/ from the real window, with the synthetic example."""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QLocale
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from engine.project.planned import PlannedProject
from resources import BACKLOG_EXAMPLE, DOCS, EXAMPLE
from see_gui.importing.dialog import ImportDialog
from see_gui.shell.app import prepare
from see_gui.shell.driver import Driver, keep_settings_in
from see_gui.tabs.augmentation.tab import AugmentationTab
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.odds_view import OddsView
from see_gui.tabs.estimation.portfolio_view import PortfolioView
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.evaluation.tab import EvaluationTab
from see_gui.tabs.selection.recipe_view import RecipeView
from see_gui.tabs.selection.shap_view import ShapView
from see_gui.tabs.selection.tab import SelectionTab


def take_pictures(driver: Driver) -> None:
    window = driver.window

    def take(name: str, widget: QWidget = window) -> None:
        path = DOCS / "pictures" / f"{name}.png"
        for _ in range(3):  # charts lay their axes out over several paints
            driver.settle()
            widget.grab().save(str(path))
        Image.open(path).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
            path, optimize=True
        )

    export = driver.folder / "Synthetic export.csv"
    export.write_bytes(BACKLOG_EXAMPLE.read_bytes())
    window.files.open_path(export)
    driver.settle()
    take("import-export", dialog := window.findChildren(ImportDialog)[0])
    dialog.reject()
    window.files.open_backlog_example()
    driver.settle()
    assert window.workspace is not None
    pages = window.workspace.show_tab(EstimationTab).pages
    portfolio = pages.show_page("Portfolio")
    assert isinstance(portfolio, PortfolioView)
    portfolio.question.setCurrentIndex(1)
    QTest.keyClicks(portfolio.start.editor, "2027-03-01")
    QTest.keyClicks(portfolio.due.editor, "2027-03-31")
    take("backlog")
    pages.show_page("Estimate")
    take("backlog-item")
    window.show_document(None)

    synthetic = driver.folder / "Synthetic example.csv"
    synthetic.write_bytes(EXAMPLE.read_bytes())
    window.files.open_path(synthetic)
    driver.settle()
    dialog = window.findChildren(ImportDialog)[0]
    dialog.columns.select("Duration (months)")
    take("import", dialog)
    dialog.ok.click()
    driver.settle()
    assert window.document is not None
    window.document.edit("plan", lambda project: project.with_planned(0, PlannedProject("CRM rewrite")))
    header, _, second, *rows = synthetic.read_text(encoding="utf-8").splitlines()
    newer = [
        header,
        second + "0",
        *rows,
        *(rows[-1].replace(rows[-1].partition(",")[0], name) for name in ("CRM rewrite", "Kiosk")),
    ]
    synthetic.write_text("\n".join(newer), encoding="utf-8")
    window.files.open_path(synthetic)
    driver.settle()
    dialog = window.findChildren(ImportDialog)[0]
    dialog.changes.view.selectRow(1)
    take("refresh", dialog)
    dialog.reject()
    window.show_document(None)
    window.files.open_example()
    take("estimation")
    workspace = window.workspace
    assert workspace is not None
    pages = workspace.show_tab(EstimationTab).pages
    pages.show_page("What if")
    take("what-if")
    odds = pages.show_page("Odds")
    assert isinstance(odds, OddsView)
    driver.settle()
    QTest.keyClicks(odds.budget.editor, "6000")
    QTest.keyClicks(odds.deadline.editor, "11 months")
    take("odds")
    portfolio = pages.show_page("Portfolio")
    assert isinstance(portfolio, PortfolioView)
    driver.settle()
    QTest.keyClicks(portfolio.budget.editor, "8000")
    take("portfolio")
    pages.show_page("Trend")
    take("trend")
    workspace.show_tab(CaseBaseTab)
    take("case-base")
    workspace.show_tab(SelectionTab).findChildren(RecipeView)[0].start_search()
    take("feature-selection")
    shap = workspace.show_tab(SelectionTab).pages.show_page("SHAP weights")
    assert isinstance(shap, ShapView)
    shap.start()
    shap.compare.click()
    take("shap")
    workspace.show_tab(EvaluationTab).start()
    take("evaluation")
    evaluation = workspace.show_tab(EvaluationTab)
    evaluation.preset.choose("weighting")
    evaluation.experiments.run.click()
    take("experiment")
    workspace.show_tab(AugmentationTab).page.button.click()
    workspace.show_tab(AugmentationTab).check.click()
    take("augmentation")
    window.close_without_asking()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    (DOCS / "pictures").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        keep_settings_in(folder)
        QLocale.setDefault(QLocale("en_GB"))
        prepare(app := QApplication([]))
        take_pictures(Driver(Path(folder)))
