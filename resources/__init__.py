"""Files that ship with the app."""

from pathlib import Path

FOLDER = Path(__file__).parent
EXAMPLE = FOLDER / "example.csv"
BACKLOG_EXAMPLE = FOLDER / "backlog-example.csv"
ICONS = FOLDER / "icons"
STYLE_SHEET = FOLDER / "style.qss"
REPORT_TEMPLATE = FOLDER / "report.html"
LICENCES = FOLDER / "licences"
# An installed package carries the pages inside it; a checkout has them beside it.
DOCS = FOLDER / "docs" if (FOLDER / "docs").is_dir() else FOLDER.parent / "docs"
PRECOMPILED = FOLDER / "precompiled"  # only in the frozen app
