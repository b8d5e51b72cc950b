"""The weights beside the analogues are ones that a user can defend."""

from engine.estimation.plan import estimate_all, fit_for
from tests.data import FIXTURES, project_from


def test_a_distant_case_does_not_decide_because_it_met_its_own_estimate():
    history = project_from(FIXTURES / "trackers" / "jira-seconds-logwork.csv")
    project = project_from(FIXTURES / "trackers" / "jira-planned.csv", history, "planned")
    for estimate in estimate_all(project, project.planned, fit_for(project, project.planned)[0]):
        distant = [one.weight for one in estimate.analogues if one.similarity < 0.3]
        assert max(one.weight for one in estimate.analogues) < 0.2
        assert max(distant, default=0) < 0.1
