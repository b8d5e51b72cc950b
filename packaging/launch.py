"""Set up a checkout with nothing but Python, then open the app or run its checks.

python packaging/launch.py app [ARGUMENTS]   the window, or a subcommand of it
python packaging/launch.py test [ARGUMENTS]  pytest
python packaging/launch.py check             ruff, mypy and import-linter
python packaging/launch.py bench [NAMES]     benchmarks
python packaging/launch.py build             the frozen app and its installers
python packaging/launch.py windows           the Windows build and its checks, under Wine on Linux
"""

from __future__ import annotations  # an older Python must get as far as being told so

import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "packaging" / "constraints.txt"
DEBIAN_LIBRARIES = ROOT / "packaging" / "debian-libraries.txt"
# What the pinned packages have wheels for. docs/installing.md says the same to users.
PYTHONS = (3, 14), (3, 15)
OLDEST_MACOS = (14, 4)  # as Qt's own libraries declare
OLDEST_SYSTEMS = {
    ("Windows", "amd64"): (10, 0, 17763),
    ("macOS", "arm64"): OLDEST_MACOS,
    ("Linux with glibc", "x86_64"): (2, 34),
    ("Linux with glibc", "aarch64"): (2, 39),
}


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def this_system() -> tuple[str, str, str]:
    """Its name, its release, and the processor that this Python is built for."""
    if sys.platform == "win32":
        return "Windows", platform.version(), sysconfig.get_platform().replace("win-", "")
    if sys.platform == "darwin":
        # A Python that was built with an old SDK is told that every later release is 10.16.
        release = subprocess.check_output(["sw_vers", "-productVersion"], text=True).strip()
        return "macOS", release, platform.machine()
    library, release = platform.libc_ver()
    name = f"{platform.system()} {'with' if library == 'glibc' else 'without'} glibc"
    return name, release, platform.machine() if sys.maxsize > 2**32 else "32 bits"


def why_unsupported(python: tuple[int, int], system: str, release: str, processor: str) -> str | None:
    if python not in PYTHONS:
        return f"This is Python {dotted(python)}. Precedent needs {' or '.join(map(dotted, PYTHONS))}."
    oldest = OLDEST_SYSTEMS.get((system, processor))
    if oldest is None:
        supported = "; ".join(f"{name} on {kind}" for name, kind in OLDEST_SYSTEMS)
        return f"This Python is for {system} on {processor}. Precedent runs on: {supported}."
    if tuple(map(int, release.split(".")[:3])) < oldest:
        return f"This is {system} {release}. Precedent needs {dotted(oldest)} or newer."
    return None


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


def make_environment(folder: Path) -> None:
    """Keeps one that this release of Python made, and replaces any other."""
    made = folder / f"python-{dotted(sys.version_info[:2])}"
    if not made.exists():
        venv.create(folder, clear=True, with_pip=True, symlinks=os.name != "nt")
        made.touch()


def install_python_packages(requirement: str) -> None:
    wanted = f"{ROOT}{requirement}{sys.version_info[:2]}"
    inputs = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + wanted.encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing Python packages into .venv; this takes a minute or two, once.", file=sys.stderr)
    make_environment(ENVIRONMENT)
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "-c", PINS, "--editable", requirement)
    stamp.touch()


def main() -> None:
    if reason := why_unsupported(sys.version_info[:2], *this_system()):
        sys.exit(reason)
    task, *arguments = sys.argv[1:] or ["app"]
    if task not in ("app", "test", "check", "bench", "build", "windows"):
        sys.exit(__doc__)
    if task == "windows" and (sysconfig.get_platform() != "linux-x86_64" or os.geteuid() != 0):
        sys.exit(
            "The check under Wine needs root on x86-64 Linux. On Windows itself, run `test` and `build`."
        )
    tools = {"test": ["git"], "build": ["binutils"], "bench": ["xvfb"] if "bundle" in arguments else []}
    tools["windows"] = ["git", "debootstrap", "debian-archive-keyring"]
    install_system_libraries(tools.get(task, []))
    install_python_packages({"app": ".", "windows": ".[dev,wine]"}.get(task, ".[dev]"))
    if task == "app":
        run(PROGRAMS / "python", ROOT / "main.py", *arguments, folder=None)
    elif task == "test":
        run(PROGRAMS / "python", "-m", "pytest", *arguments)
    elif task == "bench":
        run(PROGRAMS / "python", "-m", "tests.benchmarks", *arguments)
    elif task == "build":
        run(PROGRAMS / "python", ROOT / "packaging" / "build.py", *arguments)
    elif task == "windows":
        run(PROGRAMS / "python", ROOT / "packaging" / "check_windows.py", *arguments)
    else:
        run(PROGRAMS / "ruff", "check", ".")
        run(PROGRAMS / "ruff", "format", "--check", ".")
        run(PROGRAMS / "mypy")
        run(PROGRAMS / "lint-imports")


if __name__ == "__main__":
    main()
