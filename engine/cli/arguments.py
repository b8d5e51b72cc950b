"""The commands and their options."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, get_args

from engine import __version__
from engine.cli.experiment_options import add_experiment_options
from engine.cli.recipe_options import add_recipe_options
from engine.errors import InputError
from engine.recipe import Objective, SearchMethod

COMMANDS = {
    "inspect": "show how a history is understood",
    "import": "create a project from tables, or bring it up to date with newer ones",
    "estimate": "estimate new projects from a history",
    "report": "write the report on all planned work, or on one project, as PDF or HTML",
    "trend": "show effort or cost for each unit of size, by year and by category",
    "select": "find the subsets of features that estimate best",
    "evaluate": "compare recipes on past projects that they have not seen",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError("must be a whole number from 0 to 2147483647")
    return int(text)


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 < (share := float(text)) < 1:
            return share
    raise argparse.ArgumentTypeError("must be between 0 and 1, such as 0.3")


def _file_ending(*suffixes: str) -> Callable[[str], Path]:
    def read(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"must end in {' or '.join(suffixes)}")
        return Path(text)

    return read


def _shared_options() -> _Parser:
    parser = _Parser(add_help=False)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--seed", type=_seed, help="for anything random (default: the project's, or 0)")
    table = parser.add_argument_group("reading a table")
    table.add_argument("--effort", metavar="COLUMN", help="the column to estimate")
    table.add_argument("--role", metavar="COLUMN=ROLE", action="append", default=[], help="overrule a role")
    table.add_argument("--kind", metavar="COLUMN=KIND", action="append", default=[], help="overrule a kind")
    table.add_argument(
        "--direction",
        metavar="COLUMN=WAY",
        action="append",
        default=[],
        help="how effort goes as it grows: rising, falling, free or auto",
    )
    table.add_argument(
        "--gaps", metavar="COLUMN", action="append", default=[], help="read its bad cells as gaps"
    )
    table.add_argument(
        "--unit", metavar="COLUMN=UNIT", action="append", default=[], help="what its numbers are in"
    )
    table.add_argument("--sheet", help="the workbook's sheet")
    table.add_argument("--header-row", type=int, metavar="N", help="the row of column names; 0 for none")
    table.add_argument("--separator", metavar="CHARACTER", help="between cells; 'tab' for a tab")
    table.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    table.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    table.add_argument("--encoding", help="such as utf-8-sig or cp1251, if it is not found by itself")
    table.add_argument("--convert-time", action="store_true", help="convert days and weeks among hours")
    table.add_argument(
        "--hours-a-day", type=float, metavar="N", help="in a person-day (default: the project's, or 8)"
    )
    table.add_argument(
        "--days-a-month", type=float, metavar="N", help="in a person-month (default: the project's, or 20)"
    )
    table.add_argument(
        "--finished", metavar="STATUS", action="append", default=[], help="a status that means finished"
    )
    table.add_argument(
        "--level", choices=["subtasks", "stories", "epics"], help="what counts as one item (default: stories)"
    )
    table.add_argument(
        "--sum-by", metavar="COLUMN", help="add up time entries by this; 'none' keeps each one"
    )
    table.add_argument(
        "--with",
        dest="parts",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="more of the history, or its timesheet",
    )
    table.add_argument("--all-rows", action="store_true", help="keep repeated and unfinished rows")
    return parser


def _add_evaluation_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--recipes", metavar="A,B", help="default: the recipe, plain analogy and the references"
    )
    command.add_argument("--paper", choices=["mase", "shap-mixup"], help="start from that paper's protocol")
    command.add_argument("--split", choices=["k-fold", "leave-one-out", "hold-out", "condition", "time"])
    command.add_argument("--folds", type=int, help="default: 5; in time order, the number of refits")
    command.add_argument("--repeats", type=int, help="default: 3")
    command.add_argument(
        "--test-share", type=_share, metavar="SHARE", help="for hold-out and time order (default: 0.3)"
    )
    command.add_argument("--train-on", metavar="CONDITION", help='a fixed split, such as "Year<2020"')
    command.add_argument("--order-by", metavar="COLUMN", help="train on the past only, by this column")
    command.add_argument(
        "--ranges", action="store_true", help="also check how often each recipe's 80%% range holds"
    )


def _add_limits(command: argparse.ArgumentParser) -> None:
    limits = command.add_argument_group("will it fit")
    limits.add_argument("--budget", metavar="X", help="for each project, in the effort's unit or as in 2.5M")
    limits.add_argument("--deadline", metavar="T", help="in the duration's unit, as in '9 months', or a date")
    limits.add_argument("--start", metavar="DATE", help="of each project and of the backlog")
    limits.add_argument("--total-budget", metavar="X", help="for all together (default: --budget)")
    limits.add_argument("--capacity", metavar="X", help="effort a week (default: the history's own rate)")
    limits.add_argument("--due", metavar="DATE", help="see how much of the backlog is done by then")


def _add_report_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "history", type=Path, metavar="PROJECT", help="a .precedent project with planned work"
    )
    command.add_argument(
        "out", type=_file_ending(".pdf", ".html"), metavar="OUT", help="a .pdf or .html file"
    )
    command.add_argument("--project", metavar="NAME", help="one planned project (default: the portfolio)")
    _add_limits(command)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="precedent",
        description="Estimate software effort from your own past projects.",
        epilog="`precedent [FILE]` opens the window. `precedent self-test` checks the installation.",
    )
    parser.add_argument("--version", action="version", version=f"Precedent {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    shared = _shared_options()
    commands = {
        name: subparsers.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", parents=[shared]
        )
        for name, purpose in COMMANDS.items()
    }
    _add_report_options(commands.pop("report"))
    _add_limits(commands["estimate"])
    commands["evaluate"].add_argument(
        "--target", choices=["effort", "duration"], default="effort", help="what to estimate"
    )
    commands["trend"].add_argument("--by", metavar="COLUMN", help="a category")
    commands["trend"].add_argument("--size", metavar="COLUMN", help="default: the best measure of size")
    importing = commands.pop("import")
    importing.add_argument("project", type=Path, metavar="PROJECT", help="a .precedent file, new or existing")
    importing.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="default: the files last imported"
    )
    importing.add_argument("--planned", action="store_true", help="the files hold planned projects")
    importing.add_argument(
        "--take-file", action="store_true", help="also in edited cells, and from an older file"
    )
    importing.add_argument("--dry-run", action="store_true", help="say what would change, and save nothing")
    for name, command in commands.items():
        many = "+" if name == "evaluate" else None
        command.add_argument(
            "history", type=Path, nargs=many, metavar="HISTORY", help="a table or a .precedent project"
        )
    commands["inspect"].add_argument("more", type=Path, nargs="*", metavar="FILE", help="the same as --with")
    for name in ("estimate", "evaluate"):
        commands[name].add_argument(
            "--export",
            type=_file_ending(".xlsx", ".csv"),
            metavar="FILE",
            help="also write the results to .xlsx or .csv",
        )
    _add_evaluation_options(commands["evaluate"])
    add_recipe_options(commands["evaluate"])
    add_experiment_options(commands["evaluate"])
    commands["estimate"].add_argument(
        "new",
        type=Path,
        nargs="?",
        metavar="NEW",
        help="a table with a row for each new project (default: a project's planned work, an export's open items)",
    )
    commands["estimate"].add_argument(
        "--recipe", help="a recipe's name (default: the project's, or recommended)"
    )
    select = commands["select"]
    select.add_argument(
        "--recipe",
        help="a recipe's name, or 'current' (default: the MASE paper's front)",
    )
    select.add_argument("--method", choices=get_args(SearchMethod), help="default: mase")
    select.add_argument(
        "--objective",
        choices=get_args(Objective),
        help="default: mmre; for a recipe, its typical error",
    )
    select.add_argument("--pin", metavar="COLUMN", action="append", default=[], help="in every subset")
    select.add_argument("--bar", metavar="COLUMN", action="append", default=[], help="in no subset")
    select.add_argument("--honest", action="store_true", help="also measure the search on unseen cases")
    return parser
