"""What the window shows while it works on a large history."""

import threading

from engine.estimation.forecaster import Forecaster
from see_gui.tabs.estimation import forecasting
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import projects
from tests.gui.views import estimate_view


def test_a_rough_range_shows_meanwhile_and_is_never_kept(user, qtbot, monkeypatch):
    may_go_on, fit = threading.Event(), forecasting._fit

    def held_up(project, memo, progress):
        def pause(partial):
            progress.partial(partial)
            if partial.rough_calibration:
                may_go_on.wait(60)

        return fit(project, memo, progress.part(0, 1, pause))

    monkeypatch.setattr(forecasting, "_fit", held_up)
    features, effort = projects(2_100)
    user.window.files.open_path(user.write("h.csv", features.assign(Effort=effort).to_csv(index=False)))
    user.dialog().ok.click()
    qtbot.waitUntil(lambda: user.window.workspace is not None, timeout=60_000)
    tab = user.window.workspace.show_tab(EstimationTab)
    shown = estimate_view(tab).headline.figures.values["P80 budget"]
    try:
        qtbot.waitUntil(lambda: shown.text().startswith("about"), timeout=60_000)
        assert (tab.estimate.range, tab.commit.isEnabled(), tab.report.isEnabled()) == (None, False, False)
    finally:
        may_go_on.set()
    user.settle()
    project = user.document.project
    assert "about" not in shown.text()
    assert tab.estimate.range == Forecaster.fit(project).estimate(project, project.planned[0]).range
