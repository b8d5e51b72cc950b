"""What an evaluation means for the project's recipe: which one to switch to, or why not."""

from dataclasses import dataclass

from engine.analyses.evaluation import find_methods, is_current_for
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.scores import Score
from engine.project.project import Project
from engine.recipe import Recipe, title_of


@dataclass(frozen=True)
class Advice:
    reason: str
    name: str = ""
    recipe: Recipe | None = None  # that can be adopted
    is_advised: bool = False


def _against_ours(score: Score, ours: Score | None, best: Score) -> tuple[str, bool]:
    """Each method was tested against the best alone, so nothing is claimed about chance between two others."""
    title = title_of(score.name)
    if ours is None:
        return f"The recipe that you use was not in this comparison, so {title} may be no better.", False
    used = "the recipe that you use"
    if score.metrics.mae > ours.metrics.mae:
        return f"{title} missed by more than {used}.", False
    if not ours.is_clearly_worse:
        rival = title if score is best else "The best"
        return f"{rival} cannot be told apart from {used}, so there is no reason to switch.", False
    if score.is_optimistic:
        return f"{title} beat {used}, but its features were picked on these cases, which flatters it.", False
    if score is best:
        return f"{title} beat {used} by more than chance.", True
    if score.is_clearly_worse:
        return f"{title} missed by less than {used}, but both are clearly behind the best.", False
    return f"{title} is not clearly behind the best, and {used} is.", True


def advise(project: Project, found: Evaluation, chosen: Score | None = None) -> Advice:
    """About the `chosen` method. By default about the winner and, if that is no recipe, the best one that is."""
    if not is_current_for(project, found):
        return Advice("These figures are out of date. Run the comparison again before you choose by them.")
    if not found.is_finished:
        return Advice("The comparison is not finished, so the order can still change.")
    if project.evaluated_cases is not project.cases:
        return Advice("This compares durations. Choose the recipe by a comparison of effort.")
    methods = find_methods(project, project.plan.methods)
    recipes = {name: method for name, method in methods.items() if isinstance(method, Recipe)}
    ranked = [one for one in found.scores if one.name in recipes]
    score, said = chosen or found.scores[0], ""
    if score.name not in recipes:
        said = f"“{title_of(score.name)}” is only a yardstick: it finds no analogues, so it cannot be your recipe. "
        if chosen or not ranked:
            return Advice(said.strip())
        score = ranked[0]
    title, recipe = title_of(score.name), recipes[score.name]
    if recipe == project.recipe:
        rank = "the best recipe here" if score is ranked[0] else "this recipe"
        level = " It cannot be told apart from the yardstick." if said and score.is_level else ""
        flattered = " Its features were picked on these cases, which flatters it." * score.is_optimistic
        return Advice(f"{said}You already use {rank}.{level}{flattered}")
    ours = next((one for one in ranked if recipes[one.name] == project.recipe), None)
    reason, is_advised = _against_ours(score, ours, found.scores[0])
    return Advice(said + reason, title, recipe, is_advised)
