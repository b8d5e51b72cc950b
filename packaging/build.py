"""Freeze the app into dist/, run its self-test, and unless --folder-only make this platform's installers."""

import argparse
import os
import platform
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from windows_packages import installer_arguments, make_portable_zip

from engine import __version__
from engine.runtime.precompiled import levels_of_this_processor
from resources import ICONS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
STAGED, FOLDER = BUILD / "staged", DIST / "precedent"
SYSTEM = platform.system()
PROGRAM = {
    "Windows": FOLDER / "precedent-cli.exe",
    "Darwin": DIST / "Precedent.app/Contents/MacOS/Precedent",
}.get(SYSTEM, FOLDER / "precedent")
# Libraries that a wheel's repair tool has rewritten break when stripped; these have not been.
_SAFE_TO_STRIP = [
    "libpython*",
    "*.cpython-*.so",
    *(
        f"{folder}/**/*.so"
        for folder in ("python3*", "llvmlite", "numba", "pymoo", "chardet", "moocore", "shap")
    ),
]
_COMPILE = """
import sys; from pathlib import Path; from engine.runtime.precompiled import compile_into
compile_into(Path(sys.argv[1]), sys.argv[2])
from engine.runtime.progress import SILENT; from engine.estimation.warm_up import warm_up
warm_up(SILENT)
"""


def run(*command: str | Path) -> None:
    subprocess.run([str(part) for part in command], cwd=ROOT, check=True)


def stage() -> None:
    shutil.rmtree(STAGED, ignore_errors=True)
    build = STAGED / "precompiled" / f"{__version__}-{secrets.token_hex(4)}"
    for level in levels_of_this_processor():
        run(sys.executable, "-c", _COMPILE, build / level, level)
    picture = QImage(512, 512, QImage.Format.Format_ARGB32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(str(ICONS / "precedent.svg")).render(painter)
    picture.save(str(STAGED / "precedent.png"))
    Image.open(STAGED / "precedent.png").save(STAGED / "precedent.ico")


def freeze() -> None:
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", HERE / "precedent.spec")
    if SYSTEM == "Linux":
        for pattern in _SAFE_TO_STRIP:
            for library in (FOLDER / "_internal").glob(pattern):
                run("strip", "--strip-unneeded", library)
    print(f"The app takes {sum(path.lstat().st_size for path in FOLDER.rglob('*')) / 2**20:.0f} MiB.")


def oldest_glibc() -> str:
    """The newest version of glibc that any of the app's files asks for."""
    binaries = [
        path for path in FOLDER.rglob("*") if (".so" in path.suffixes or path == PROGRAM) and path.is_file()
    ]
    listing = subprocess.run(
        ["objdump", "-p", *map(str, binaries)], capture_output=True, text=True, check=False
    ).stdout
    return f"2.{max(map(int, re.findall(r'GLIBC_2[.]([0-9]+)', listing)))}"


def package_for_linux() -> None:
    run(
        "tar",
        "-C",
        DIST,
        "--owner=0",
        "--group=0",
        "-czf",
        DIST / f"precedent-{__version__}-linux-{platform.machine()}.tar.gz",
        FOLDER.name,
    )
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(FOLDER, root / "opt/precedent", symlinks=True, copy_function=os.link)
    for source, target in (
        (HERE / "linux/precedent.desktop", "applications/precedent.desktop"),
        (HERE / "linux/precedent.xml", "mime/packages/precedent.xml"),
        (ICONS / "precedent.svg", "icons/hicolor/scalable/apps/precedent.svg"),
    ):
        (root / "usr/share" / target).parent.mkdir(parents=True)
        shutil.copyfile(source, root / "usr/share" / target)
    for folder in ("usr/bin", "DEBIAN"):
        (root / folder).mkdir()
    (root / "usr/bin/precedent").symlink_to("/opt/precedent/precedent")
    depends = [
        f"libc6 (>= {oldest_glibc()})",
        "libstdc++6",
        "zlib1g",
        *(HERE / "debian-libraries.txt").read_text().split(),
    ]
    control = (
        (HERE / "linux/control")
        .read_text()
        .format(
            version=__version__,
            architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
            size=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
            depends=", ".join(depends),
        )
    )
    (root / "DEBIAN/control").write_text(control)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, DIST)
    print(f"This build needs glibc {oldest_glibc()} or newer.")


def package_for_windows() -> None:
    make_portable_zip(ROOT)
    compiler = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    run(compiler, *installer_arguments())


def package_for_macos() -> None:
    volume = BUILD / "dmg"
    shutil.rmtree(volume, ignore_errors=True)
    run("ditto", DIST / "Precedent.app", volume / "Precedent.app")
    (volume / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "ULMO",
        "-volname",
        "Precedent",
        "-srcfolder",
        volume,
        DIST / f"Precedent-{__version__}-{platform.machine()}.dmg",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="skip the slow compression")
    folder_only = parser.parse_args().folder_only
    os.umask(0o022)
    stage()
    freeze()
    run(PROGRAM, "self-test")
    if not folder_only:
        {"Linux": package_for_linux, "Windows": package_for_windows, "Darwin": package_for_macos}[SYSTEM]()


if __name__ == "__main__":
    main()
