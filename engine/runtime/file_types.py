"""Which files Precedent opens."""

from pathlib import Path

PROJECT_SUFFIX = ".precedent"
TABLE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt", ".arff")


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX
