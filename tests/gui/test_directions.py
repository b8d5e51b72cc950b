"""Setting the direction of an input, in the case base and beside its curve."""

import numpy as np

from engine.features.direction import Direction
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab

EXPERIENCE = "Team experience (years)"


def test_only_an_ordered_feature_is_offered_a_direction_and_it_can_be_undone(example):
    panel = example.tab(CaseBaseTab).columns
    panel.select("Language")
    assert not panel.direction.isVisible()
    panel.select(EXPERIENCE, "Complexity")
    panel.direction.choose(Direction.FALLING)
    assert example.document.cases.directions == {EXPERIENCE: "falling", "Complexity": "falling"}
    example.menu("Undo")
    assert not example.document.cases.directions


def test_the_curve_follows_the_direction_that_is_chosen_beside_it(example):
    view = example.tab(EstimationTab).pages.show_page("What if")
    example.settle()
    assert view.direction.currentText() == "From the history: more never costs less"
    view.feature.choose(EXPERIENCE)
    example.settle()
    assert np.diff(view.findings.result.curve.efforts).min() < -1
    view.direction.choose(Direction.RISING)
    example.settle()
    assert (view.feature.value, view.direction.value) == (EXPERIENCE, Direction.RISING)
    assert np.diff(view.findings.result.curve.efforts).min() > -1e-6
