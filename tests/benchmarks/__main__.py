"""Run benchmarks, and with --write put their tables into the docs: python -m tests.benchmarks [NAME ...]"""

import argparse
import os
import sys
from importlib import import_module

from tests.benchmarks.harness import MISSED, with_tables
from tests.data import ROOT

SPEED = ("selection", "engine_speed", "interfaces", "window", "scale")
STUDIES = (
    "accuracy",
    "ranges",
    "schedule",
    "sampling",
    "suggestion",
    "trackers",
    "mase_paper",
    "shap_mixup_paper",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "names", nargs="*", help=f"{', '.join((*SPEED, *STUDIES))} or bundle; default: the first five"
)
parser.add_argument("--write", action="store_true")
arguments = parser.parse_args()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
has_missed = False
for name in arguments.names or SPEED:
    lines = []
    for text in import_module(f"tests.benchmarks.{name}").report():
        print(text, flush=True)
        lines.append(text)
    has_missed |= MISSED in "".join(lines)
    for page in (ROOT / "docs").glob("*.md") if arguments.write else ():
        before = page.read_text(encoding="utf-8")
        if (after := with_tables(before, name, lines)) != before:
            page.write_text(after, encoding="utf-8")
sys.exit(has_missed)
