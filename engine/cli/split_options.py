"""A protocol, under the options that say how the cases are divided."""

import re
from argparse import Namespace

from msgspec.structs import replace as changed

from engine.cases.filters import RowFilter, Test
from engine.cases.importing import find_column
from engine.errors import InputError, quoted
from engine.evaluation.splits import Protocol, Scheme
from engine.project.project import Project
from engine.recipe import checked

_TESTS: dict[str, Test] = {
    "<=": "at most",
    ">=": "at least",
    "!=": "is not",
    "<": "below",
    ">": "above",
    "=": "is",
}


def _condition(project: Project, text: str) -> RowFilter:
    if not (found := re.fullmatch(rf"(.+?)\s*({'|'.join(_TESTS)})\s*(.+)", text)):
        raise InputError(f"{quoted(text)} must be a column, one of {' '.join(_TESTS)}, and a value.")
    return RowFilter(find_column(project.cases, found[1]).name, _TESTS[found[2]], tuple(found[3].split(";")))


def _implied_scheme(protocol: Protocol, arguments: Namespace) -> Scheme | None:
    if arguments.train_on:
        return "condition"
    if arguments.order_by:
        return "time"
    return "hold-out" if arguments.test_share and protocol.scheme != "time" else None


def chosen_protocol(project: Project, protocol: Protocol, arguments: Namespace) -> Protocol:
    given = {
        "scheme": arguments.split or _implied_scheme(protocol, arguments),
        "folds": arguments.folds,
        "repeats": arguments.repeats,
        "test_share": arguments.test_share,
        "train_on": arguments.train_on and _condition(project, arguments.train_on),
        "order_by": arguments.order_by and find_column(project.cases, arguments.order_by).name,
    }
    return checked(changed(protocol, **{name: value for name, value in given.items() if value is not None}))
