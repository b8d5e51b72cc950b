"""The release check of the Windows build, under Wine. It exits 0 only if every step passes."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import wine
from windows_packages import INSTALLER, PORTABLE, installer_arguments, make_portable_zip

ROOT = Path(__file__).resolve().parent.parent
CHECKOUT = wine.DRIVE / "work" / "precedent"
DATA = Path(os.environ.get("PRECEDENT_DATA", ROOT.parent / "shared" / "data"))
STEPS = ("tests", "freeze", "package", "trials")


def python(*arguments: str) -> None:
    wine.run(wine.python(*arguments, folder=CHECKOUT, PYTHONPATH=wine.on_windows(CHECKOUT)))


def copy_checkout(keep_build: bool) -> None:
    """As it is on disk, without what git ignores; and the public data beside it, where the tests look for it."""
    CHECKOUT.mkdir(parents=True, exist_ok=True)
    old = [path for path in CHECKOUT.iterdir() if not (keep_build and path.name in ("build", "dist"))]
    wine.run(["rm", "-rf", *map(str, old), str(CHECKOUT.parent / "shared")])
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (CHECKOUT / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, CHECKOUT / name)
    if DATA.is_dir():
        shutil.copytree(DATA, CHECKOUT.parent / "shared" / "data")
    wine.hand_over(CHECKOUT.parent)
    # For its metadata, from which About finds the libraries. The code itself runs from the checkout.
    python(
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--no-warn-script-location",
        ".",
    )


def package() -> None:
    make_portable_zip(CHECKOUT)
    # This Wine runs only 64-bit programs, and NSIS makes a 32-bit one unless it is told otherwise.
    wine.run(wine.linux("makensis", "-XTarget amd64-unicode", *installer_arguments(), folder=CHECKOUT))


def main() -> int:
    parser = argparse.ArgumentParser(prog="launch.py windows", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="run only these steps")
    parser.add_argument(
        "-k", default="", metavar="WORDS", help="choose among the tests and trials, as in pytest"
    )
    chosen = parser.parse_args()
    os.umask(0o022)
    wine.set_up()
    copy_checkout(keep_build="freeze" not in chosen.only)
    steps: dict[str, Callable[[], None]] = {
        "tests": lambda: python("-m", "pytest", "-k", chosen.k),
        "freeze": lambda: python("packaging/build.py", "--folder-only"),
        "package": package,
        "trials": lambda: python("-m", "pytest", "-v", "tests/release/windows_trials.py", "-k", chosen.k),
    }
    outcomes, failed = [], []
    for name in (name for name in STEPS if name in chosen.only):
        began = time.monotonic()
        try:
            steps[name]()
        except subprocess.CalledProcessError:
            failed.append(name)
        outcomes.append(f"{'FAILED' if name in failed else 'ok':6}  {name}  {time.monotonic() - began:.0f} s")
        if set(failed) - {"tests"}:  # the other steps need the one before them
            break
    print(*outcomes, sep="\n")
    if not failed and set(chosen.only) == set(STEPS):
        (ROOT / "dist").mkdir(exist_ok=True)
        for name in (INSTALLER, PORTABLE):
            print("Made", shutil.copyfile(CHECKOUT / name, ROOT / name))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
