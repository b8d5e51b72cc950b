"""precedent evaluate --experiment"""

from argparse import Namespace
from collections.abc import Sequence

from engine.cli.output import as_json, frame_as_text
from engine.cli.split_options import chosen_protocol
from engine.errors import InputError
from engine.evaluation.experiments import ExperimentName
from engine.evaluation.experiments.experiment import DataSet, Exhibit, Experiment, Study, Variant
from engine.evaluation.experiments.export import export_exhibits
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.project.planned import free_name
from engine.project.project import Project
from engine.tables.reader import naming

_SETTINGS = {
    "family": "families",
    "multiple": "multiple",
    "similarity": "similarity",
    "standardise": "is_standardised",
}
_MOST_PRINTED = 12  # columns


def chosen_experiment(arguments: Namespace) -> ExperimentName | None:
    """The paper's ablation with another family, multiple or scale is that experiment."""
    varies = arguments.family or arguments.multiple or arguments.standardise is not None
    if varies and not arguments.experiment and arguments.paper != "shap-mixup":
        raise InputError("--family, --multiple and --standardise need --experiment.")
    name: ExperimentName | None = arguments.experiment or ("ablation" if varies else None)
    return name


def _refuse_unused(name: str, experiment: Experiment, arguments: Namespace) -> None:
    unused = [option for option, setting in _SETTINGS.items() if setting not in experiment.settings]
    unused += ["split", "folds", "repeats", "test_share", "train_on", "order_by"] * (
        experiment.protocol is None
    )
    for option in (*unused, "recipes", "weighting", "adaptation", "ranges"):
        if getattr(arguments, option) or (option == "standardise" and arguments.standardise is not None):
            raise InputError(f"The experiment {name} takes no --{option.replace('_', '-')}.")


def _data_sets(experiment: Experiment, projects: Sequence[Project], arguments: Namespace) -> list[DataSet]:
    multiples = arguments.multiple or [DataSet.multiple]
    if len(multiples) not in (1, len(projects)):
        raise InputError(f"--multiple needs one number, or one for each of the {len(projects)} histories.")
    found: list[DataSet] = []
    for path, project, multiple in zip(arguments.history, projects, multiples * len(projects), strict=False):
        with naming(path):
            protocol = experiment.protocol and chosen_protocol(project, experiment.protocol, arguments)
        found.append(
            DataSet(free_name(path.stem, [one.name for one in found]), project.cases, multiple, protocol)
        )
    return found


def _as_text(exhibit: Exhibit) -> str:
    if len(exhibit.table.columns) > _MOST_PRINTED:
        return f"{exhibit.caption}\n\nToo wide to print; --export and --json hold it."
    return f"{exhibit.caption}\n\n{frame_as_text(exhibit.table)}"


def run_experiment(name: ExperimentName, projects: Sequence[Project], arguments: Namespace) -> str:
    experiment = EXPERIMENTS[name]
    _refuse_unused(name, experiment, arguments)
    variant = Variant(
        arguments.family or Variant.families,
        arguments.similarity or Variant.similarity,
        arguments.standardise is not False,
    )
    exhibits = experiment.run(Study(_data_sets(experiment, projects, arguments), variant, projects[0].seed))
    if arguments.export:
        export_exhibits(arguments.export, exhibits)
    if not arguments.json:
        return "\n\n".join(map(_as_text, exhibits))
    tables = [
        {
            "label": one.label,
            "title": one.title,
            "figure": one.figure,
            "rows": one.cells.to_dict("records"),
        }
        for one in exhibits
    ]
    return as_json({"experiment": name, "paper": experiment.paper, "tables": tables})
