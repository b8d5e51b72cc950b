"""From each released format to the next, on the file's plain JSON."""

import re
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

# Format 1 stored these sentences. {} stands for a detail, and {names} for a list of quoted names.
_REASONS_OF_FORMAT_1 = {
    "You chose this.": "chosen",
    "You said that it is not known at the start.": "answered-afterwards",
    "It holds what is estimated.": "effort",
    "It identifies each row.": "name",
    "It is an identifier.": "identifier",
    "Rows that share this identifier belong together.": "group",
    "It puts the projects in order of time.": "date",
    "Another column already puts the projects in order of time.": "other-date",
    "It says when the work ended.": "end-date",
    "It says how the work ended.": "status",
    "It is free text.": "free-text",
    "It is empty.": "empty",
    "It is almost empty.": "almost-empty",
    "More than half empty.": "half-empty",
    "It has the same value in every row.": "constant",
    "Always the same.": "constant",
    "A figure that was set before the project started.": "forecast",
    "Nothing suggests that it is unknown before a project starts.": "fair",
    "It came with a later import, and has not been checked.": "unchecked",
    "A column of this kind cannot be the {}.": "wrong-kind",
    "Another column is the {}.": "replaced",
    "Its name suggests how long the project took.": "named-duration",
    "Its name suggests defects that were found.": "named-defects",
    "Its name suggests productivity, which is worked out from effort.": "named-productivity",
    "Its name suggests how the project went against its plan.": "named-against-plan",
    "Its name suggests another measure of effort, or a part of it.": "named-effort",
    "Its name suggests a cost, which follows from effort.": "named-cost",
    "Its name suggests a figure that was recorded afterwards.": "named-actual",
    "It is a copy of effort, or effort in another unit.": "copy",
    "It rises and falls exactly with effort, so it looks calculated from it.": "transform",
    "It is a part of effort: {names} add up to it.": "part",
    "It looks like the effort of one phase.": "phase",
    "Together with {names} it gives the effort away.": "reveals",
    "It repeats {names}, which is known only afterwards.": "twin",
    "You excluded it": "excluded",
    "Unusual effort": "unusual",
    "Repeats another row": "duplicate",
    "Repeats another row's {} and effort": "repeat",
    "Not finished: {} is below {}": "incomplete",
    "Not finished: {} is {}": "unfinished",
}


def _coded(sentence: str) -> Json:
    for template, code in _REASONS_OF_FORMAT_1.items() if len(sentence) < 2_000 else ():
        if found := re.fullmatch(re.sub(r"\\\{\w*\\\}", "(.+)", re.escape(template)), sentence):
            return {
                "code": code,
                "details": re.findall('"([^"]*)"', found[1])
                if "{names}" in template
                else list(found.groups()),
            }
    return {"code": "verbatim", "details": [sentence]}


def _link_to_cases(ledger: list[Json], cases: Json) -> None:
    """Format 1 did not say which case an actual became. It is the latest with that effort, and that name if any."""
    by_role = {one["column"]["role"]: one for one in cases["columns"]}
    effort, names = by_role.get("effort"), by_role.get("name", {}).get("values")
    for entry in ledger if effort else ():
        assert effort is not None
        if entry["unit"] and effort["column"]["unit"] not in ("", entry["unit"]):
            continue  # it was committed while another column was the effort
        entry["column"] = effort["column"]["name"]
        if entry["actual"] is not None:
            same_effort = [row for row, value in enumerate(effort["values"]) if value == entry["actual"]]
            same_name = [row for row, name in enumerate(names or ()) if name == entry["planned"]["name"]]
            both = [row for row in same_effort if row in same_name]
            rows = both or (
                same_name if len(same_name) == 1 else same_effort if len(same_effort) == 1 else []
            )
            entry["case"] = cases["ids"][rows[-1]] if rows else None


def _from_format_1(document: Json) -> None:
    cases, results = document["cases"], document["results"]
    sentences = {sentence: _coded(sentence) for sentence in set(cases["exclusions"].values())}
    cases["exclusions"] = {row: sentences[sentence] for row, sentence in cases["exclusions"].items()}
    for one in cases["columns"]:
        one["column"]["reason"] = _coded(one["column"]["reason"])
    search = results["feature_search"] = results.pop("exploration")
    if search:
        search["nested"] = search.pop("honest")
    estimates = [*results["estimates"].values(), *(entry["estimate"] for entry in document["ledger"])]
    for result in filter(None, [*estimates, search, results["evaluation"]]):
        result["input_digest"] = result.pop("basis")
    _link_to_cases(document["ledger"], cases)
    for entry in document["ledger"]:
        entry["override_moved_range"] = entry["planned"]["override"] is not None
    if document["shared_overrun"] == 0.3:  # the assumption, which the history now replaces
        document["shared_overrun"] = None
    if "." in cases["source"]:  # only its name was kept
        document["sources"] = [{"path": cases["source"], "holds": "history", "headings": [], "style": {}}]


_STEPS: dict[int, Callable[[Json], None]] = {1: _from_format_1}


def migrate(document: Json, version: int) -> Json:
    """To the current format. Raises ValueError if the document is not what its format promised."""
    try:
        while version in _STEPS:
            _STEPS[version](document)
            document["format_version"] = version = version + 1
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it does not fit format {version} ({error!r})") from error
    return document
