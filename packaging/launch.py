"""Set up a checkout with nothing but Python, then open the app or run its checks.

python packaging/launch.py app [ARGUMENTS]   the window, or a subcommand of it
python packaging/launch.py test [ARGUMENTS]  pytest
python packaging/launch.py check             ruff, mypy and import-linter
python packaging/launch.py bench [NAMES]     benchmarks
python packaging/launch.py build             the frozen app and its installers
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "packaging" / "constraints.txt"
DEBIAN_LIBRARIES = ROOT / "packaging" / "debian-libraries.txt"


def run(*command: str | Path, folder: Path | None = ROOT) -> None:
    status = subprocess.run([str(part) for part in command], cwd=folder, check=False).returncode
    if status:
        sys.exit(status)


def missing_debian_packages(wanted: list[str]) -> list[str]:
    # A renamed package (Ubuntu's libglib2.0-0t64) provides its old name, so both fields count.
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    present = {
        name
        for line in listing.splitlines()
        if line.startswith("installed ")
        for name in line.replace(",", " ").split()
    }
    return [name for name in wanted if name not in present]


def install_system_libraries(extra: list[str]) -> None:
    if sys.platform == "darwin":
        if not any(Path(prefix, "opt/libomp").exists() for prefix in ("/opt/homebrew", "/usr/local")):
            print("LightGBM and XGBoost need OpenMP: run `brew install libomp`.", file=sys.stderr)
    elif sys.platform == "linux" and shutil.which("apt-get"):
        wanted = DEBIAN_LIBRARIES.read_text(encoding="utf-8").split() + extra
        if importlib.util.find_spec("ensurepip") is None:
            wanted.append(f"python3.{sys.version_info.minor}-venv")
        if missing := missing_debian_packages(wanted):
            print("Installing system libraries:", *missing, file=sys.stderr)
            as_root = [] if os.geteuid() == 0 else ["sudo"]
            if as_root and not shutil.which("sudo"):
                sys.exit("As root, run: apt-get install " + " ".join(missing))
            apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
            run(*apt, "update")
            run(*apt, "install", "--yes", "--no-install-recommends", *missing)
            importlib.invalidate_caches()


def install_python_packages(requirement: str) -> None:
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{requirement}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing Python packages into .venv; this takes a minute or two, once.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "-c", PINS, "--editable", requirement)
    stamp.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("Precedent needs Python 3.11 or newer.")
    task, *arguments = sys.argv[1:] or ["app"]
    if task not in ("app", "test", "check", "bench", "build"):
        sys.exit(__doc__)
    tools = {"test": ["git"], "build": ["binutils"], "bench": ["xvfb"] if "bundle" in arguments else []}
    install_system_libraries(tools.get(task, []))
    install_python_packages("." if task == "app" else ".[dev]")
    if task == "app":
        run(PROGRAMS / "python", ROOT / "main.py", *arguments, folder=None)
    elif task == "test":
        run(PROGRAMS / "python", "-m", "pytest", *arguments)
    elif task == "bench":
        run(PROGRAMS / "python", "-m", "tests.benchmarks", *arguments)
    elif task == "build":
        run(PROGRAMS / "python", ROOT / "packaging" / "build.py", *arguments)
    else:
        run(PROGRAMS / "ruff", "check", ".")
        run(PROGRAMS / "ruff", "format", "--check", ".")
        run(PROGRAMS / "mypy")
        run(PROGRAMS / "lint-imports")


if __name__ == "__main__":
    main()
