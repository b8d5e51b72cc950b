"""Every experiment of both papers, as a preset that gives the paper's own tables and figures."""

from typing import Literal

# Here, so that the command line's help can list them without loading the rest.
ExperimentName = Literal[
    "mase", "similarities", "importance", "weighting", "augmentation", "strategies", "ablation"
]
