import os
import subprocess
import sys

from tests.data import ROOT

PROGRAM = """
from PySide6.QtCore import qWarning
from PySide6.QtWidgets import QApplication, QWidget
from see_gui.core.headless import quiet_harmless_warnings
quiet_harmless_warnings()
app, window = QApplication([]), QWidget()
window.show()
window.setMinimumSize(300, 200)
qWarning("A real one")
"""


def test_only_the_harmless_warnings_are_kept_quiet():
    plain = os.environ | {"QT_QPA_PLATFORM": "offscreen", "LC_ALL": "C"}
    said = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=ROOT, env=plain, capture_output=True, text=True, check=True
    ).stderr
    assert said.endswith("A real one\n")
    assert "propagateSizeHints" not in said
    assert "Detected locale" not in said
