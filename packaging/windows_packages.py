"""The two packages for Windows, made from dist/precedent: by build.py there, and by check_windows.py on Linux."""

import shutil
from pathlib import Path

from engine import __version__

INSTALLER = f"dist/Precedent-{__version__}-setup.exe"
PORTABLE = f"dist/Precedent-{__version__}-windows-portable.zip"


def make_portable_zip(checkout: Path) -> None:
    shutil.make_archive(str(checkout / PORTABLE.removesuffix(".zip")), "zip", checkout / "dist", "precedent")


def installer_arguments() -> list[str]:
    """For NSIS's makensis, run in the checkout."""
    return [
        "-V2",
        "-WX",
        "-NOCD",
        f"-DVERSION={__version__}",
        f"-DOUTPUT={INSTALLER}",
        "packaging/windows/precedent.nsi",
    ]
