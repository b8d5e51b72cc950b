"""A method is a recipe or a reference. Either can be fitted and calibrated in the same way."""

from functools import partial

from engine.analogy.paced import Paced
from engine.analogy.pipeline import fit_pipeline
from engine.errors import InputError, listed, quoted
from engine.features.history import History
from engine.ranges.calibration import Calibration, Model, calibrate
from engine.recipe import ADAPTATIONS, RECIPES, REFERENCES, Recipe, checked
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress

Method = Recipe | str  # a reference's name
METHODS: dict[str, Method] = {**RECIPES, **{name: name for name in REFERENCES}}


def as_method(method: Recipe | str) -> Method:
    if isinstance(method, Recipe):
        return checked(method)
    if str(method).lower() not in METHODS:
        raise InputError(f"There is no recipe {quoted(method)}; choose from {listed(list(METHODS), 20)}.")
    return METHODS[method.lower()]


def as_recipe(method: Recipe | str) -> Recipe:
    if not isinstance(found := as_method(method), Recipe):
        raise InputError(
            f"{quoted(found)} is a reference method; choose a recipe from {listed(list(RECIPES), 20)}."
        )
    return found


def fit_method(
    method: Method, seed: int, history: History, progress: Progress = SILENT, memo: Memo | None = None
) -> Model:
    if isinstance(method, Recipe) and history.work and ADAPTATIONS[method.adaptation].uses_trend:
        return Paced.fit(method, history, seed, progress)
    if isinstance(method, Recipe):
        return fit_pipeline(method, history, seed, progress, memo)
    return REFERENCES[method].fit(history, seed, progress)


def calibrate_method(
    method: Method,
    seed: int,
    history: History,
    model: Model,
    progress: Progress = SILENT,
    memo: Memo | None = None,
) -> Calibration:
    is_slow = isinstance(method, Recipe) and method.is_slow
    follows_trend = (
        ADAPTATIONS[method.adaptation].uses_trend
        if isinstance(method, Recipe)
        else REFERENCES[method].extrapolates
    )
    fit = partial(fit_method, method, seed)
    return calibrate(
        history, fit, model.columns, seed, progress, is_slow=is_slow, follows_trend=follows_trend, memo=memo
    )
