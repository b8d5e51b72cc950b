"""The experiments by name, in the papers' order."""

from engine.evaluation.experiments import ExperimentName, ablation, mase, shap_weights
from engine.evaluation.experiments.experiment import Experiment

EXPERIMENTS: dict[ExperimentName, Experiment] = {
    "mase": mase.MASE,
    "similarities": shap_weights.SIMILARITIES,
    "importance": shap_weights.IMPORTANCE,
    "weighting": ablation.WEIGHTING,
    "augmentation": ablation.AUGMENTATION,
    "strategies": ablation.STRATEGIES,
    "ablation": ablation.ABLATION,
}
