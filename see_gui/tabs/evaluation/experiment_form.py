"""An experiment's data sets and settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from engine.errors import InputError
from engine.evaluation.experiments.experiment import DataSet, Experiment, Variant
from engine.evaluation.experiments.result import ExperimentResult
from engine.evaluation.splits import Protocol
from engine.importing.unattended import cases_in_table
from engine.project.planned import free_name
from engine.recipe import SIMILARITIES
from engine.runtime.file_types import PROJECT_SUFFIX, TABLE_SUFFIXES, is_project_file
from engine.storage.archive import open_project
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.core.theme import TIGHT
from see_gui.recipe.settings import FAMILIES
from see_gui.widgets import prompts
from see_gui.widgets.basics import STRETCH, Choice, button, clear, column, holder, label, row, shrinkable
from see_gui.widgets.condition import ConditionEditor

_HISTORIES = f"Tables and projects ({' '.join('*' + suffix for suffix in (*TABLE_SUFFIXES, PROJECT_SUFFIX))})"


def _read(path: Path) -> DataSet:
    cases = open_project(path).cases if is_project_file(path) else cases_in_table(path)
    if cases.obstacle:
        raise InputError(f"{path.name}: {cases.obstacle}")
    return DataSet(path.stem, cases)


class ExperimentForm(QWidget):
    def __init__(self, context: Context, changed: Callable[[], object]) -> None:
        super().__init__()
        self._context, self._changed = context, changed
        self._multiple, self.others = DataSet.multiple, list[DataSet]()
        self.files: set[Path] = set()  # that were read, and that no export may replace
        self._listed: object = None
        self.about, self._list = label(look="muted", wrap=True), column(spacing=2)
        self._multiples = label("Mixup's multiple", "muted", tip="Synthetic cases for each real one.")
        self.add = button("Add files…", self._choose_files, "Run it on other histories too", "link")
        self.families = {name: QCheckBox(title) for name, title in FAMILIES.items()}
        self.standardised = QCheckBox("Standardise features and effort")
        self.standardised.setToolTip(
            formats.tip("Z-scores, as in the paper. Otherwise errors are in real units.")
        )
        self.similarity = Choice("Similarity", SIMILARITIES.view(lambda one: one.title), lambda _: changed())
        self.is_fixed, self.condition = QCheckBox("Train on this project's cases where"), ConditionEditor()
        self.is_fixed.setToolTip(formats.tip("One fixed split, as the paper makes of Maxwell's projects."))
        for box in (*self.families.values(), self.standardised):
            box.setChecked(True)
        for box in (*self.families.values(), self.standardised, self.is_fixed):
            box.toggled.connect(lambda _: changed())
        for choice in (self.condition.column, self.condition.test, self.condition.values):
            choice.activated.connect(lambda _: changed())
        self.condition.values.editTextChanged.connect(lambda _: self.is_fixed.isChecked() and changed())
        self._parts = {
            "families": holder(
                column(label("Model families", "heading"), *self.families.values(), spacing=TIGHT)
            ),
            "similarity": holder(column(label("Similarity", "heading"), self.similarity, spacing=TIGHT)),
            "is_standardised": self.standardised,
            "fixed_split": holder(column(self.is_fixed, self.condition, spacing=TIGHT)),
        }
        heading = row(label("Data sets", "heading"), STRETCH, self._multiples)
        data_sets = column(heading, self._list, row(self.add, STRETCH), spacing=2)
        self.setLayout(column(self.about, data_sets, *self._parts.values(), STRETCH))

    @property
    def variant(self) -> Variant:
        families = tuple(name for name, box in self.families.items() if box.isChecked())
        return Variant(families, self.similarity.value, self.standardised.isChecked())

    def data_sets(self) -> list[DataSet]:
        """The project's own comes first."""
        document = self._context.document
        name = free_name(Path(document.name).stem, [one.name for one in self.others])
        return [DataSet(name, document.cases, self._multiple), *self.others]

    def fixed_split(self, experiment: Experiment) -> Protocol | None:
        if "fixed_split" in experiment.settings and self.is_fixed.isChecked():
            return Protocol(scheme="condition", train_on=self.condition.condition())
        return None

    def show_settings(self, experiment: Experiment, found: ExperimentResult) -> None:
        """Those that a result was made with."""
        settings, cases = experiment.settings, self._context.document.cases
        if "families" in settings:
            for name, box in self.families.items():
                box.setChecked(name in found.families)
        if "similarity" in settings and found.similarity in SIMILARITIES:
            self.similarity.show_value(found.similarity)
        if "is_standardised" in settings:
            self.standardised.setChecked(found.is_standardised)
        if "multiple" in settings:
            self._multiple, self._listed = found.multiple, None
        if "fixed_split" in settings:
            condition = found.train_on if found.train_on and found.train_on.column in cases.frame else None
            if condition:
                self.condition.set_cases(cases)
                self.condition.show_condition(condition)
            self.is_fixed.setChecked(condition is not None)

    def show_experiment(self, experiment: Experiment) -> None:
        if (
            self.is_fixed.isChecked()
            and self.condition.column.value not in self._context.document.cases.frame
        ):
            self.is_fixed.setChecked(False)  # or the condition would pass to another column, unnoticed
        self.about.setText(experiment.description)
        for name, part in self._parts.items():
            part.setVisible(name in experiment.settings)
        self.condition.setVisible(self.is_fixed.isChecked())
        data_sets, has_multiples = self.data_sets(), "multiple" in experiment.settings
        self._multiples.setVisible(has_multiples)
        if self._listed != (listed := ([(one.name, one.cases) for one in data_sets], has_multiples)):
            self._listed = listed
            self.condition.set_cases(data_sets[0].cases)
            clear(self._list)
            for place, one in enumerate(data_sets):
                self._list.addWidget(self._row(place, one, has_multiples))

    def _row(self, place: int, data_set: DataSet, has_multiple: bool) -> QWidget:
        name = shrinkable(label(f"{data_set.name}, {int(data_set.cases.usable.sum()):,} cases"))
        multiple = QSpinBox(minimum=1, maximum=10, value=data_set.multiple)
        multiple.setAccessibleName(f"Mixup's multiple for {data_set.name}")
        multiple.valueChanged.connect(partial(self._set_multiple, place))
        parts: list[QWidget] = [multiple] * has_multiple
        if place:
            parts.insert(0, button("Remove", partial(self._remove, place), "Leave this file out", "link"))
        return holder(row((name, 1), *parts, spacing=TIGHT))

    def _set_multiple(self, place: int, multiple: int) -> None:
        if place:
            self.others[place - 1] = replace(self.others[place - 1], multiple=multiple)
        else:
            self._multiple = multiple
        self._changed()

    def _remove(self, place: int) -> None:
        del self.others[place - 1]
        self._changed()

    def _choose_files(self) -> None:
        for path in prompts.files_to_open(self, "Add data sets", _HISTORIES):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        def take(data_set: DataSet) -> None:
            taken = [one.name for one in self.data_sets()]
            self.files.add(path)
            self.others.append(replace(data_set, name=free_name(data_set.name, taken)))
            self._changed()

        self._context.jobs.start(f"data set {path}", f"Reading {path.name}", lambda _: _read(path), take)
