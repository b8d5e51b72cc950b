"""The Windows packages in dist/, used as a user would. It installs Precedent, so it runs only when named."""

import ctypes
import json
import os
import subprocess
import time
import winreg
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from engine import __version__, read_table
from engine.cli import run_command
from engine.tables.export import export_tables
from resources import EXAMPLE
from tests.data import ROOT
from tests.locks import held_open

INSTALLED = Path(os.environ["LOCALAPPDATA"], "Programs", "Precedent")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Precedent.lnk")
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Precedent"
OPENER = r"Software\Classes\Precedent.Project\shell\open\command"
NAME = "Größe Проект 先例"  # no legacy code page has all of it
WM_CLOSE = 0x10


@pytest.fixture(autouse=True)
def without_python(monkeypatch):
    """The app must bring all that it needs."""
    for name in [name for name in os.environ if name.startswith(("PYTHON", "QT_", "PRECEDENT", "NUMBA"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(Path(os.environ["SYSTEMROOT"], "system32")))


@pytest.fixture(scope="module")
def portable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / NAME
    with zipfile.ZipFile(ROOT / f"dist/Precedent-{__version__}-windows-portable.zip") as archive:
        archive.extractall(folder)
    return folder / "precedent" / "precedent-cli.exe"


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / NAME / f"{NAME}.xlsx"
    path.parent.mkdir()
    export_tables(path, {"Projects": read_table(EXAMPLE).rename(columns={"Sponsor": NAME})})
    return path


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def setting(key, name=""):
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


@contextmanager
def window_of(project, program):
    """Opens the project, and afterwards closes the window as its close button does."""
    user32 = ctypes.windll.user32
    with subprocess.Popen(program) as process:
        try:
            window = wait_for(lambda: user32.FindWindowW(None, f"{project.name} – Precedent"))
            yield
            user32.PostMessageW(window, WM_CLOSE, 0, 0)
            assert process.wait(180) == 0
        finally:
            process.kill()


def test_the_portable_app_passes_its_self_test_without_compiling_or_changing_itself(portable, tmp_path):
    def files():
        return {path: path.stat().st_mtime for path in portable.parent.rglob("*") if path.is_file()}

    before = files()
    assert json.loads(run(portable, "self-test", "--json"))["ok"]
    run(portable, "select", EXAMPLE, env={**os.environ, "PRECEDENT_HOME": str(tmp_path / NAME)})
    shipped = {path.name for path in before if path.suffix == ".nbc"}
    assert shipped
    assert {path.name for path in tmp_path.rglob("*.nbc")} == shipped
    assert files() == before


def test_a_project_under_a_non_ascii_path_gives_the_estimates_that_the_source_gives(
    portable, workbook, capsys
):
    project, planned = workbook.with_suffix(".precedent"), workbook.with_name("planned.csv")
    planned.write_text(f"Project,Function points\n{NAME},320\n", encoding="utf-8")
    assert json.loads(run(portable, "import", project, workbook, "--json"))["added"] == 80
    (estimate,) = json.loads(run(portable, "estimate", project, planned, "--json"))["estimates"]
    assert estimate["name"] == NAME
    assert run_command(["estimate", str(workbook), str(planned), "--json"]) == 0
    assert estimate["effort"] == pytest.approx(json.loads(capsys.readouterr().out)["estimates"][0]["effort"])


def test_redirected_output_keeps_every_name(portable, workbook):
    output = workbook.with_name("output.txt")
    subprocess.run(f'"{portable}" inspect "{workbook}" > "{output}"', shell=True, check=True)
    assert NAME in output.read_text(encoding="utf-8")
    assert NAME in run(portable, "inspect", workbook.with_suffix(".csv"), status=2)


def test_a_workbook_that_is_open_elsewhere_is_read_but_not_replaced(portable, workbook):
    before = workbook.read_bytes()
    with held_open(workbook):
        assert json.loads(run(portable, "inspect", workbook, "--json"))["rows"] == 80
        refusal = run(portable, "estimate", EXAMPLE, EXAMPLE, "--export", workbook, status=2)
    assert "open in another program" in refusal
    assert (workbook.read_bytes(), list(workbook.parent.iterdir())) == (before, [workbook])


def test_install_start_upgrade_and_uninstall(workbook):
    installer, project = ROOT / f"dist/Precedent-{__version__}-setup.exe", workbook.with_suffix(".precedent")
    assert not INSTALLED.exists(), "this trial would remove the Precedent that is installed"
    run(installer, "/S")
    assert SHORTCUT.is_file()
    assert setting(LISTING, "DisplayVersion") == __version__
    assert setting(r"Software\Classes\.precedent") == "Precedent.Project"
    run(INSTALLED / "precedent-cli.exe", "import", project, workbook)

    stale = INSTALLED / "_internal" / "stale.dll"
    stale.touch()
    with window_of(project, setting(OPENER).replace("%1", str(project))):
        run(installer, "/S", status=2)
        assert stale.exists()
    run(installer, "/S")
    assert not stale.exists()

    kept = project.rename(INSTALLED / project.name)
    assert json.loads(run(INSTALLED / "precedent-cli.exe", "inspect", kept, "--json"))["rows"] == 80
    subprocess.run(setting(LISTING, "QuietUninstallString"), check=True)
    wait_for(lambda: not setting(LISTING, "DisplayName"))  # the uninstaller goes on in a copy of itself
    assert list(INSTALLED.iterdir()) == [kept]
    assert not any([SHORTCUT.exists(), setting(OPENER), setting(r"Software\Classes\.precedent")])
    kept.unlink()
    INSTALLED.rmdir()
