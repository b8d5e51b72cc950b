"""Results as plain values. Each carries an `input_digest`: the digest of the inputs that it was made from."""

from msgspec import Struct

from engine.evaluation.evaluation import Evaluation
from engine.evaluation.experiments.result import ExperimentResult
from engine.evaluation.nested_cv import NestedCurve
from engine.evaluation.recipe_front import RecipeFront
from engine.project.estimate import Estimate
from engine.recipe import SearchMethod
from engine.selection.front import Selection, Subset


class FeatureSearch(Struct, frozen=True, forbid_unknown_fields=True):
    input_digest: str
    selection: Selection
    baselines: dict[SearchMethod, Subset] = {}
    nested: NestedCurve | None = None
    is_finished: bool = False

    @property
    def suggestion(self) -> Subset | None:
        return self.nested.suggestion(self.selection) if self.nested else None


class Results(Struct, frozen=True, forbid_unknown_fields=True):
    estimates: dict[str, Estimate] = {}  # by planned project
    feature_search: FeatureSearch | None = None
    evaluation: Evaluation | None = None
    recipe_front: RecipeFront | None = None
    experiments: dict[str, ExperimentResult] = {}  # by name
