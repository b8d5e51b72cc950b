"""A stand-in for Windows: Wine 10 in a Debian 13 root of its own, with the real Windows Python and wheels.

Each part is installed once, and again when what it is made from changes. It needs root, for chroot.
"""

import asyncio
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = Path(os.environ.get("PRECEDENT_WINE_ROOT", "/var/cache/precedent-wine")).resolve()
USER, UID = "estimator", 1000
PREFIX = ROOT / "home" / USER / ".wine"
DRIVE = PREFIX / "drive_c"
PYTHON = DRIVE / "Python"
PYTHON_VERSION = (HERE.parent / ".python-version").read_text().strip()
DEBIAN_PACKAGES = [
    *("wine", "wine64", "xvfb", "xauth"),
    *("xdotool", "x11-apps"),  # to work the window by hand, and take pictures of it
    *("nsis", "binutils-mingw-w64-x86-64", "fonts-liberation", "fonts-wine"),
]
_PLATFORM = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_machine": "AMD64",
}
# Wine keeps its registry in memory, and writes it out only when its server ends in order.
_SESSION = '"$@"; status=$?; wineserver --kill; wineserver --wait; exit $status'


def inside(path: Path) -> str:
    return f"/{path.relative_to(ROOT)}"


def on_windows(path: Path) -> str:
    return str(PureWindowsPath("C:/", path.relative_to(DRIVE)))


def linux(*command: str, user: str = USER, folder: Path = ROOT, online: bool = False) -> list[str]:
    """The command that runs a Linux program of the root."""
    namespaces = ["unshare", "--mount", "--pid", "--ipc", "--kill-child", *([] if online else ["--net"])]
    return [*namespaces, "sh", str(HERE / "windows/enter.sh"), str(ROOT), user, inside(folder), *command]


def session(*command: str, folder: Path = DRIVE, **variables: str) -> list[str]:
    """The same, with a screen, for a command that starts Wine."""
    variables |= {
        "HOME": inside(PREFIX.parent),
        "USER": USER,
        "WINEDEBUG": "-all",
        # Microsoft's C runtime, since Wine's lacks functions that numpy calls. No .NET, browser or Linux menus.
        # No debugger either, or a crash would leave the check waiting.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    }
    settings = [f"{name}={value}" for name, value in variables.items()]
    screen = ["xvfb-run", "--server-args=-screen 0 1366x768x24"]
    return linux(*settings, *screen, "sh", "-c", _SESSION, "-", *command, folder=folder)


def python(*arguments: str, folder: Path = DRIVE, **variables: str) -> list[str]:
    path = ";".join(map(on_windows, (PYTHON, PYTHON / "Library/bin")))
    return session(
        "wine", on_windows(PYTHON / "python.exe"), *arguments, folder=folder, WINEPATH=path, **variables
    )


def run(command: list[str]) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)


def hand_over(folder: Path) -> None:
    """To the ordinary user that Wine runs as."""
    run(["chown", "--recursive", "--no-dereference", f"{UID}:{UID}", str(folder)])


def _debian() -> None:
    run(["debootstrap", "--variant=minbase", "trixie", str(ROOT)])
    run(linux("useradd", "--create-home", f"--uid={UID}", USER, user="root"))


def _programs() -> None:
    install = ["apt-get", "-qq", "install", "--yes", "--no-install-recommends", *DEBIAN_PACKAGES]
    for command in (["apt-get", "-qq", "update"], install, ["apt-get", "clean"]):
        run(linux("DEBIAN_FRONTEND=noninteractive", *command, user="root", online=True))


def _from_conda_forge(folder: Path, *packages: str) -> None:
    from rattler import Platform, install, solve

    shutil.rmtree(folder, ignore_errors=True)
    records = asyncio.run(solve(["conda-forge"], packages, platforms=["win-64", "noarch"]))
    cache = ROOT / "var/cache/conda"
    asyncio.run(install(records, folder, cache, platform=Platform("win-64"), show_progress=False))


def _windows() -> None:
    """With the two parts of Windows 10 that Wine lacks: the C runtime, and the ICU that Qt converts text with."""
    shutil.rmtree(PREFIX, ignore_errors=True)
    run(session("wineboot", "--init", folder=ROOT))
    parts, system = ROOT / "opt/windows-parts", DRIVE / "windows/system32"
    _from_conda_forge(parts, "ucrt", "icu")
    (icu,) = parts.glob("Library/bin/icuuc[0-9]*.dll")
    version = icu.stem.removeprefix("icuuc")
    for library in (parts / "ucrtbase.dll", icu, icu.with_stem(f"icudt{version}")):
        (system / library.name).unlink(missing_ok=True)
        shutil.copyfile(library, system / library.name)
    # Windows' own ICU has no version in its functions' names, so a library of forwards stands in for it.
    names = sorted(
        set(re.findall(rf"(?<=\0)(ucnv_\w+)_{version}(?=\0)", icu.read_text("latin-1"), re.IGNORECASE))
    )
    forwards = "".join(f"{name} = {icu.stem}.{name}_{version}\n" for name in names)
    (parts / "icuuc.def").write_text(f"LIBRARY icuuc.dll\nEXPORTS\n{forwards}")
    link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "icuuc.def", "-o", inside(system / "icuuc.dll")]
    run(linux(*link, user="root", folder=parts))
    # Qt would convert the screen's colour profile, with a function that Wine lacks.
    shutil.rmtree(system / "spool/drivers/color")
    hand_over(PREFIX)
    # Wine calls every user an administrator, so these keep it from writing where an ordinary one cannot.
    closed = [system, *DRIVE.glob("Program*")]
    run(["chown", "--recursive", "--no-dereference", "0:0", *map(str, closed)])


def _pins() -> list[str]:
    """pip would judge the markers by the machine that it runs on."""
    lines = (HERE / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    return [f"{pin.name}{pin.specifier}" for pin in pins if not pin.marker or pin.marker.evaluate(_PLATFORM)]


def _python() -> None:
    _from_conda_forge(PYTHON, f"python={PYTHON_VERSION}", "pip")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--upgrade"]
    target = [
        "--platform=win_amd64",
        f"--python-version={PYTHON_VERSION}",
        f"--target={PYTHON}/Lib/site-packages",
    ]
    run([*pip, *target, *_pins()])
    hand_over(PYTHON)


def set_up() -> None:
    parts: list[tuple[Callable[[], None], object]] = [
        (_debian, None),
        (_programs, DEBIAN_PACKAGES),
        (_windows, None),
        (_python, (PYTHON_VERSION, _pins())),
    ]
    digest = hashlib.sha256()
    for install, inputs in parts:
        digest.update(repr(inputs).encode())  # a part also depends on those before it
        stamp = ROOT / f"installed{install.__name__}"
        if not stamp.exists() or stamp.read_text() != digest.hexdigest():
            print(f"Setting up {ROOT}: {install.__name__.strip('_')}", flush=True)
            stamp.unlink(missing_ok=True)
            install()
            stamp.write_text(digest.hexdigest())
