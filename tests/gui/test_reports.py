"""Every page of both reports: nothing collides, leaves the page or is cut off."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from datetime import date
from itertools import combinations

import pytest
from msgspec.structs import replace as changed
from PySide6.QtCore import QLocale

from engine.estimation.plan import fit_for
from engine.project.planned import Envelope, Judgement, Override, PlannedProject, Terms, ThreePoint
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT
from engine.storage.archive import save_project
from see_gui.core import formats
from see_gui.report.pages import PAGE_HEIGHT, PAGE_WIDTH, paginate
from see_gui.report.portfolio_report import portfolio_report
from see_gui.report.project_report import project_report
from see_gui.report.sketch import BODY, Inset, Label
from see_gui.report.writing import as_html
from tests.data import ROOT, project_from, timed_projects

LONG = "Customer data platform consolidation and decommissioning of the legacy billing landscape (wave 2)"
UNBROKEN = "Kundenbeziehungsmanagementsystemerneuerungsprojektvorstudienabschlussdatenmigration"
CHINESE = "新一代客户关系管理系统与全渠道营销平台建设项目（第二阶段：数据迁移与上线推广）"


@pytest.fixture(autouse=True)
def _in_english(app):
    QLocale.setDefault(QLocale("en_GB"))


def project_in(heading, scale, count):
    table = timed_projects(60).rename(columns={"Effort (hours)": heading})
    table = table.assign(
        **{heading: table[heading] * scale}, Year=2015 + table.index % 8, Project=table.index + 100
    )
    table["Description"] = [
        f"Release {row} of the billing platform, with a new interface" for row in table.index
    ]
    project = project_from(table.to_csv(index=False), effort=heading)
    names = [LONG, UNBROKEN, *(f"Project {number}" for number in range(count))][:count]
    planned = [
        PlannedProject(name, {"Function points": 500.0 - 5 * place}) for place, name in enumerate(names)
    ]
    terms = Terms(6_000 * scale, 11, start=date(2027, 3, 1))
    planned[0] = changed(planned[0], terms=terms, override=Override(2_500 * scale, "a fixed price"))
    planned[-1] = changed(
        planned[-1], judgement=Judgement(ThreePoint(scale * 500, scale * 900, scale * 2_000))
    )
    envelope = Envelope(4_000 * scale * count, 300 * scale, due=date(2028, 1, 1))
    return replace(project, planned=tuple(planned), envelope=envelope)


def labels(sketch, left=0.0, top=0.0):
    for mark in sketch.marks:
        if isinstance(mark, Inset):
            yield from labels(mark.sketch, left + mark.x, top + mark.y)
        elif isinstance(mark, Label):
            half, start = mark.style.size / 2, left + mark.left
            yield (
                mark.text,
                start,
                start + mark.style.width(mark.text),
                top + mark.y - half,
                top + mark.y + half,
            )


@pytest.mark.parametrize(
    ("heading", "scale", "count"),
    [("Effort (hours)", 1, 3), ("Cost (EUR)", 1_000, 12), ("Story points", 0.002, 70)],
)
def test_no_text_collides_leaves_the_page_or_is_cut_off(heading, scale, count):
    project = project_in(heading, scale, count)
    fitted = fit_for(project, project.planned)
    reports = [
        project_report(project, project.planned[place], *fitted, Memo(), SILENT) for place in (0, 1, -1)
    ]
    for report in (*reports, portfolio_report(project, *fitted, SILENT)):
        pages = [list(labels(page)) for page in paginate(report)]
        for found in pages:
            assert all(
                left > 45 and right < PAGE_WIDTH - 45 and "…" not in text for text, left, right, *_ in found
            )
            assert PAGE_HEIGHT / 3 < max(bottom for *_, bottom in found[:-2]) < 795
            for first, second in combinations(found, 2):
                is_apart = (
                    first[2] <= second[1]
                    or second[2] <= first[1]
                    or first[4] <= second[3]
                    or second[4] <= first[3]
                )
                assert is_apart, (first, second)
        assert report.title.replace(" ", "") in "".join(text for text, *_ in pages[0]).replace(" ", "")


def test_chinese_wraps_without_spaces_in_whatever_font_there_is():
    room = BODY.width(CHINESE) / 2.5
    lines = BODY.wrap(CHINESE, room)
    assert ("".join(lines), len(lines) > 2, max(map(BODY.width, lines)) <= room + 1) == (CHINESE, True, True)


def test_an_override_leaves_the_history_s_figures_and_gets_its_chance():
    project = project_in("Cost (EUR)", 1_000, 2)
    fitted, planned = fit_for(project, project.planned), project.planned[0]
    estimate = fitted[0].estimate(project, planned)
    page = as_html(project_report(project, planned, *fitted, Memo(), SILENT))
    assert f"Cost (50/50)</small> <strong>{formats.short(estimate.effort)} EUR" in page
    assert f"{estimate.range.at(0.9) / 1e6:.1f}M</small>" in page
    assert (
        f"<strong>2.5M EUR</strong> <small>Chance of being enough: {estimate.range.chance_within(2.5e6):.0%}"
        in page
    )
    assert ("of the billing platform" in page, ">unknown<" in page) == (True, False)


def test_short_forms():
    assert list(map(formats.short, (4_230, 99_900, 772_000, 999_000, 2_940_000, 1.25e9))) == [
        "4,200",
        "100k",
        "770k",
        "1M",
        "2.9M",
        "1.25bn",
    ]
    assert list(map(formats.exact, (2_500_000, 2_534_000))) == ["2.5M", "2,534,000"]


def test_the_command_needs_no_screen(tmp_path):
    save_project(project_in("Effort (hours)", 1, 3), path := tmp_path / "p.precedent")
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }

    def report(*options):
        command = [sys.executable, ROOT / "main.py", "report", path, tmp_path / "r.pdf", "--json", *options]
        return subprocess.run(command, env=bare, capture_output=True, encoding="utf-8", check=False)

    assert json.loads(report().stdout)["files"] == [str(tmp_path / "r.pdf")]
    written = (tmp_path / "r.pdf").read_bytes()
    assert (written[:4], b"/Subtype /Image" in written) == (b"%PDF", False)
    refused = report("--project", "Nothing")
    assert (refused.returncode, 'no planned project "Nothing"' in refused.stderr) == (2, True)
