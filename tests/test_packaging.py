"""Set-up names an unsupported system, and the build finds a file that has no licence notice."""

import ast
import json
import runpy
from importlib import metadata

import pytest

from see_gui.shell.licences import licences
from tests.data import ROOT

LAUNCH = runpy.run_path(str(ROOT / "packaging" / "launch.py"))
without_notice = runpy.run_path(str(ROOT / "packaging" / "notices.py"))["without_notice"]


@pytest.mark.parametrize(
    ("python", "system", "reason"),
    [
        ((3, 14), ("Windows", "10.0.26100", "amd64"), None),
        ((3, 15), ("macOS", "14.4", "arm64"), None),
        ((3, 13), ("macOS", "15.1", "arm64"), "This is Python 3.13. Precedent needs 3.14 or 3.15."),
        ((3, 16), ("Linux with glibc", "2.41", "x86_64"), "This is Python 3.16."),
        ((3, 15), ("macOS", "14.3.1", "arm64"), "This is macOS 14.3.1. Precedent needs 14.4 or newer."),
        ((3, 15), ("macOS", "15.1", "x86_64"), "This Python is for macOS on x86_64."),
        ((3, 15), ("Windows", "10.0.14393", "amd64"), "needs 10.0.17763 or newer"),
        ((3, 15), ("Windows", "10.0.26100", "arm64"), "This Python is for Windows on arm64."),
        ((3, 15), ("Linux with glibc", "2.31", "x86_64"), "needs 2.34 or newer"),
        ((3, 15), ("Linux without glibc", "", "x86_64"), "This Python is for Linux without glibc"),
    ],
)
def test_set_up_names_what_is_unsupported(python, system, reason):
    said = LAUNCH["why_unsupported"](python, *system)
    assert reason in said if reason else said is None


def test_set_up_knows_this_system_and_an_old_python_can_read_it():
    assert LAUNCH["why_unsupported"]((3, 15), *LAUNCH["this_system"]()) is None
    ast.parse((ROOT / "packaging" / "launch.py").read_text(encoding="utf-8"), feature_version=(3, 8))


def test_set_up_replaces_the_environment_of_another_python_and_keeps_its_own(tmp_path):
    (tmp_path / "python-3.11").touch()
    old, new = tmp_path / "old-package", tmp_path / "new-package"
    old.touch()
    LAUNCH["make_environment"](tmp_path)
    new.touch()
    LAUNCH["make_environment"](tmp_path)
    assert (tmp_path / "pyvenv.cfg").exists()
    assert new.exists()
    assert not old.exists()


def test_about_has_the_whole_texts():
    texts = licences()
    for title, words in {
        "XGBoost": "TERMS AND CONDITIONS FOR USE",
        "OpenSSL": "TERMS AND CONDITIONS FOR USE",
        "libffi": "Anthony Green",
        "Expat": "Thai Open Source Software Center",
        "xcb utilities": "Permission is hereby granted",
        "ICU": "Unicode, Inc.",
        "Qt and PySide6": "GNU LESSER GENERAL PUBLIC LICENSE",
        "numpy": "OpenBLAS",
    }.items():
        assert words in texts[title]


def test_the_build_finds_each_kind_of_file_without_a_notice(tmp_path):
    def file_of(package, ending):
        return next(str(one.locate()) for one in metadata.files(package) if one.name.endswith(ending))

    fine = [
        ("main", str(ROOT / "main.py"), "PYSOURCE"),
        ("json", json.__file__, "PYMODULE"),
        ("jinja2", file_of("jinja2", ".py"), "PYMODULE"),
        ("lightgbm", file_of("lightgbm", (".so", ".dll", ".dylib")), "BINARY"),
        ("libffi.so.8", str(tmp_path / "libffi.so.8"), "BINARY"),
    ]
    strangers = [
        ("carried", file_of("pillow", (".so", ".pyd")), "BINARY"),
        ("data", str(ROOT.parent / "table.dat"), "DATA"),
        ("libreadline.so.8", str(tmp_path / "libreadline.so.8"), "BINARY"),
        ("pytest", pytest.__file__, "PYMODULE"),
    ]
    assert without_notice(fine + strangers) == [f"{name} (from {source})" for name, source, _ in strangers]
