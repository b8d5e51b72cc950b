"""Write resources/example.csv: 80 invented projects of an invented IT department."""

import csv
import io
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import numpy as np

SYSTEMS = (
    "Billing Payroll Claims Orders Warehouse Fleet Booking Loyalty "
    "Invoicing Helpdesk Pricing Catalogue Returns Supplier Training Audit"
)
HEADER = (
    "Project,Started,Function points,Type,Language,Complexity,Team experience (years),Integrations,"
    "Platforms,Sponsor,Duration (months),Effort (hours)"
)
PIECES = ["portal", "dashboard", "gateway", "app", "reports", "workflow", "archive"]
# Each value's share of the projects, and how it multiplies effort.
TYPES = {"New build": (0.45, 1.0), "Enhancement": (0.35, 0.8), "Migration": (0.2, 1.3)}
LANGUAGES = {"Java": (0.35, 1.05), "C#": (0.3, 1.0), "Python": (0.25, 0.82), "COBOL": (0.1, 1.45)}
COMPLEXITY = {"Low": (0.25, 0.72), "Medium": (0.4, 1.0), "High": (0.25, 1.35), "Very high": (0.1, 1.8)}
SPONSORS = {"Finance": (0.4, 1.0), "Operations": (0.35, 1.0), "Sales": (0.25, 1.0)}


def example_text() -> str:
    random = np.random.default_rng(2)

    def pick(choices: dict[str, tuple[float, float]]) -> tuple[str, float]:
        name = str(random.choice(list(choices), p=[share for share, _ in choices.values()]))
        return name, choices[name][1]

    names = [" ".join(pair) for pair in product(SYSTEMS.split(), PIECES)]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(HEADER.split(","))
    started = date(2017, 1, 9)
    for place in random.permutation(len(names))[:80]:
        started += timedelta(weeks=int(random.integers(2, 9)))
        size = round(random.lognormal(np.log(300), 0.55))
        picks = [pick(choices) for choices in (TYPES, LANGUAGES, COMPLEXITY, SPONSORS)]
        experience, integrations = int(random.integers(1, 10)), int(random.poisson(1 + size / 150))
        platforms = [
            name
            for name, share in (("Batch", 0.35), ("Mobile", 0.3), ("Web", 0.7))
            if random.random() < share
        ] or ["Web"]
        effort = (
            14 * size**0.97 * np.prod([factor for _, factor in picks]) * 0.9**experience * 1.04**integrations
        )
        effort *= 1.15 ** (len(platforms) - 1) * random.lognormal(0, 0.24)
        months = max(2, round(0.42 * effort**0.37 * random.lognormal(0, 0.2)))
        recorded = experience if random.random() > 0.06 else ""
        kind, language, complexity, sponsor = (name for name, _ in picks)
        before = [
            names[place],
            started,
            size,
            kind,
            language,
            complexity,
            recorded,
            integrations,
            "; ".join(platforms),
            sponsor,
        ]
        writer.writerow([*before, months, int(round(effort, -1))])
    return output.getvalue()


if __name__ == "__main__":
    (Path(__file__).parent.parent / "resources" / "example.csv").write_bytes(example_text().encode())
