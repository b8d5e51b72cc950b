"""Run the benchmarks: python -m tests.benchmarks [NAME ...]"""

import os
import sys
from importlib import import_module

BENCHMARKS = ("selection",)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
missed = False
for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"Choose from: {' '.join(BENCHMARKS)}")
    print(f"\n## {name}\n\n| Work | Measured | Target | |\n|---|---|---|---|")
    for figure in import_module(f"tests.benchmarks.{name}").figures():
        print(figure, flush=True)
        missed |= figure.is_met is not None and not figure.is_met
sys.exit(missed)
