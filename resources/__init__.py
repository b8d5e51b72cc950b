"""Files that ship with the app."""

from pathlib import Path

FOLDER = Path(__file__).parent
EXAMPLE = FOLDER / "example.csv"
ICONS = FOLDER / "icons"
STYLE_SHEET = FOLDER / "style.qss"
REPORT_TEMPLATE = FOLDER / "report.html"
