"""Write resources/backlog-example.csv: an invented team's tracker export, laid out as Jira writes it."""

import csv
import io
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

HEADER = (
    "Summary,Issue key,Issue id,Parent id,Issue Type,Status,Priority,Resolution,Created,Resolved,Component/s,"
    "Labels,Labels,Description,Story Points,Time Spent,Σ Time Spent"
)
AREAS = {
    "Bookings": ("booking calendar", "waiting list", "room planner", "cancellation form"),
    "Billing": ("invoice list", "refund page", "price table", "payment reminders"),
    "Members": ("member profile", "sign-up form", "guest passes", "membership card"),
    "Reports": ("usage report", "revenue chart", "attendance summary"),
}
# The type, the title, the description and the usual hours of each kind of work.
WORK = (
    ("Bug", "Fix a typo in the {}", "A label is misspelled. Correct the wording in both languages.", 0.8),
    ("Bug", "Wrong time zone in the {}", "Times are an hour off after the clocks change.", 4),
    ("Bug", "Crash when the {} is empty", "An error page appears when there are no rows to show.", 2),
    ("Bug", "Slow loading of the {}", "It takes over ten seconds for large clubs. Profile the queries.", 9),
    ("Story", "Add a filter to the {}", "Staff want to narrow it down by date and by site.", 6),
    ("Story", "Export the {} to a spreadsheet", "Offer a download with the columns that are shown.", 5),
    ("Story", "Redesign the {} for phones", "The layout must work on small screens, with touch.", 18),
    ("Story", "Open the {} to partners by API", "Add endpoints with tokens, limits and documentation.", 26),
    ("Story", "Send an email from the {}", "Members get a message from a template when something changes.", 7),
    ("Task", "Migrate the {} to the new database", "Move the tables and check the data, with a way back.", 22),
    ("Task", "Write tests for the {}", "Cover the usual paths with automated browser tests.", 5),
    ("Task", "Update the help page on the {}", "Bring the text and the pictures up to date.", 1.5),
)  # fmt: skip
REMARKS = (
    "Asked for by the front desk.",
    "See the notes of the planning meeting.",
    "Reported by a member.",
    "",
)
POINTS = np.array([1, 2, 3, 5, 8, 13])
FINISHED, OPEN = 140, 36


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"


def example_text() -> str:
    random, output = np.random.default_rng(17), io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(HEADER.split(","))
    things = [(area, thing) for area, own in AREAS.items() for thing in own]
    number, created = 0, datetime(2025, 1, 6, 9)
    for place, pair in enumerate(random.permutation(len(WORK) * len(things))[: FINISHED + OPEN]):
        (kind, title, description, usual), (area, thing) = (
            WORK[pair % len(WORK)],
            things[pair // len(WORK)],
        )
        hours = usual * (1.4 if area == "Billing" else 1) * random.lognormal(0, 0.35)
        points = POINTS[np.abs(np.log(POINTS * 2.5 / hours) - random.normal(0, 0.5)).argmin()]
        seconds, is_done = max(round(hours * 4), 1) * 900, place < FINISHED
        created += timedelta(hours=int(random.integers(6, 60)))
        status = "Done" if is_done else "In Progress" if place < FINISHED + 4 else "To Do"
        priority = random.choice(["Low", "Medium", "High"], p=[0.25, 0.5, 0.25])
        resolved = _stamp(created + timedelta(hours=hours * 6 + int(random.integers(24, 240)))) * is_done
        labels = [label for label in ("customer", "quick-win", "tech-debt") if random.random() < 0.3]
        description = str(random.choice([description, *REMARKS], p=[0.4, 0.15, 0.15, 0.15, 0.15]))
        common = [status, priority, "Done" * is_done, _stamp(created), resolved, area]
        parts = (
            {"Build": seconds - seconds // 3600 * 900, "Test": seconds // 3600 * 900}
            if is_done and hours > 20
            else {}
        )
        story = (number := number + 1)
        spent = [seconds * (not parts) or "", seconds] if is_done else ["", ""]
        about = [*[*labels, "", ""][:2], description, points if kind == "Story" else ""]
        writer.writerow(
            [title.format(thing), f"CLUB-{story}", 10_000 + story, "", kind, *common, *about, *spent]
        )
        for step, time in parts.items():
            number += 1
            own = [f"{step} the {thing}", f"CLUB-{number}", 10_000 + number, 10_000 + story, "Sub-task"]
            writer.writerow([*own, *common, "", "", "", "", time, time])
    return output.getvalue()


if __name__ == "__main__":
    (Path(__file__).parent.parent / "resources" / "backlog-example.csv").write_bytes(example_text().encode())
