"""The frozen app's size and start. It needs Linux, Xvfb, and a full `launch.py build` first."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import TARGETS, figure, timed
from tests.data import ROOT

BARE = """
import pyqtgraph
app = pyqtgraph.mkQApp()
window = pyqtgraph.PlotWidget(background="w")
window.resize(1280, 720)
window.show()
app.exec()
"""
PROGRAM = ROOT / "dist" / "precedent" / "precedent"


def first_paint(program, screen, environment):
    """Until the virtual screen's own memory shows light pixels."""

    def is_lit():
        with screen.open("rb") as pixels:
            pixels.seek(screen.stat().st_size - 4 * (1280 * 360 + 40))
            return min(pixels.read(3)) > 200

    while is_lit():
        time.sleep(0.01)
    began = time.perf_counter()
    with subprocess.Popen([program], env=environment) as process:
        while not is_lit() and process.poll() is None:
            time.sleep(0.002)
        seconds = time.perf_counter() - began
        assert process.poll() is None, f"{program} ended before it painted"
        process.kill()
    return seconds


def report():
    yield TARGETS
    unpacked = sum(path.lstat().st_size for path in PROGRAM.parent.rglob("*")) / 2**20
    packed = next((ROOT / "dist").glob("*.deb")).stat().st_size / 1e6
    yield figure("Unpacked", f"{unpacked:.0f} MiB", "below 500", unpacked < 500)
    yield figure("As a .deb", f"{packed:.0f} MB", "below 155", packed < 155)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {**os.environ, "HOME": name, "QT_QPA_PLATFORM": "xcb"}
        select = [PROGRAM, "select", ROOT / "resources" / "example.csv"]
        first, later = (
            timed(lambda: subprocess.run(select, env=environment, check=True, capture_output=True))[0]
            for _ in range(2)
        )
        yield figure(
            "The first search after installing",
            f"{first:.2f} s, then {later:.2f} s",
            "no wait for the compiler",
            first < later + 0.5,
        )
        (folder / "bare.py").write_text(BARE)
        unused = [f"--exclude-module={module}" for module in ("matplotlib", "scipy", "pandas", "numba")]
        subprocess.run(
            [sys.executable, "-m", "PyInstaller", *unused, "bare.py"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        with subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir", name],
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
            try:
                ours, bare = (
                    min(first_paint(one, folder / "Xvfb_screen0", environment) for _ in range(5))
                    for one in (PROGRAM, folder / "dist/bare/bare")
                )
            finally:
                server.terminate()
    yield figure(
        "First paint",
        f"{ours / bare:.2f}x a bare window's ({ours:.2f} s)",
        "at most 1.5x",
        ours <= 1.5 * bare,
    )
