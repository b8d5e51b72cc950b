"""Which files Precedent opens."""

from pathlib import Path

PROJECT_SUFFIX = ".precedent"
TABLE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt", ".arff")
TABLES = (
    f"Tables ({' '.join('*' + suffix for suffix in TABLE_SUFFIXES)});;All files (*)"  # a file dialog's filter
)


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX
