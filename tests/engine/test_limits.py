"""Input past a limit is refused quickly, in a process with a cap on its memory and its processor time."""

import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from tests.data import ROOT

pytest.importorskip("resource")
CAPPED = """
import resource, sys, main, engine.cli.inspect
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 700 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sys.exit(main.main())
"""


def huge_file(path):
    with path.open("wb") as stream:
        stream.truncate(5 * 2**30)


def bomb(member):
    def write(path):
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open(member, "w") as stream,
        ):
            for _ in range(1_100):
                stream.write(b" " * 2**20)

    return write


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Effort")
        sheet.write(900_000, 4_000, 1)


def repeated_cells(path):
    cell = (
        '<table:table-cell table:number-columns-repeated="4000" office:value-type="float" office:value="1"/>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "content.xml", f'<table:table a="b"><table:table-row table:number-rows-repeated="900000">{cell}'
        )


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is measured through /proc")
@pytest.mark.parametrize(
    ("name", "write", "limit"),
    [
        ("big.csv", huge_file, "256 MiB"),
        ("big.precedent", huge_file, "256 MiB"),
        ("long.csv", lambda path: path.write_text("a,b\n" + "1,2\n" * 20_000_000), "1,000,000"),
        ("wide.csv", lambda path: path.write_text("a," * 40_000_000), "5,000"),
        ("bomb.xlsx", bomb("xl/worksheets/sheet1.xml"), "1,024 MiB"),
        ("bomb.precedent", bomb("project.json"), "1,024 MiB"),
        ("far.xlsx", far_cell, "20,000,000"),
        ("repeated.ods", repeated_cells, "20,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(tmp_path, name, write, limit):
    write(tmp_path / name)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "inspect", tmp_path / name], cwd=ROOT, capture_output=True, text=True
    )
    (tmp_path / name).unlink()
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr[-500:]
    assert f"the limit is {limit}" in done.stderr
