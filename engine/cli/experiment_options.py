"""The options of `evaluate` that run one of the papers' experiments."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from typing import get_args

from engine.evaluation.experiments import ExperimentName
from engine.recipe import Family


def _families(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))
    if not set(names) <= set(get_args(Family)):
        raise ArgumentTypeError(f"choose from {', '.join(get_args(Family))}")
    return names


def _multiples(text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() and 1 <= int(part) <= 10 for part in parts):
        raise ArgumentTypeError("must be whole numbers from 1 to 10, such as 3 or 3,5,3")
    return list(map(int, parts))


def add_experiment_options(command: ArgumentParser) -> None:
    group = command.add_argument_group("the papers' experiments")
    group.add_argument(
        "--experiment",
        choices=get_args(ExperimentName),
        metavar="NAME",
        help="give that experiment's tables and figures: %(choices)s. All but mase are the SHAP-Mixup paper's",
    )
    group.add_argument(
        "--family", type=_families, metavar="A,B", help=f"of {', '.join(get_args(Family))} (default: all)"
    )
    group.add_argument(
        "--multiple",
        type=_multiples,
        metavar="N,N",
        help="Mixup's, for all histories or for each (default: 3)",
    )
    group.add_argument(
        "--standardise",
        action=BooleanOptionalAction,
        help="z-scores of features and effort, as in the SHAP-Mixup paper (default), or real units",
    )
