"""PyInstaller runs this before main.py."""

import os
import sys

# A windowed build has no standard streams, and libraries that write to them would fail.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

# Precedent works on threads. joblib would start a helper process, which in a frozen app is the app again.
os.environ["JOBLIB_MULTIPROCESSING"] = "0"
