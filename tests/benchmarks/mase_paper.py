"""The MASE paper's experiment on its four data sets, with NSGA-II really run."""

from engine import read_table
from engine.cases.filters import RowFilter
from engine.evaluation.experiments.experiment import DataSet, Study
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.splits import Protocol
from tests.benchmarks.harness import markdown
from tests.data import DATA, as_cases, maxwell_as_in_paper, suite_set


def data_sets():
    desharnais, effort = suite_set("desharnais")
    length = read_table(DATA / "desharnais.arff").dropna()["Length"].to_numpy()
    yield DataSet("Desharnais", as_cases(desharnais.drop(columns="Language").assign(Length=length), effort))
    cases = as_cases(*maxwell_as_in_paper()[:2], Syear=read_table(DATA / "maxwell.arff")["Syear"])
    before_1992 = Protocol(scheme="condition", train_on=RowFilter("Syear", "below", ("92",)))
    yield DataSet("Maxwell", cases, protocol=before_1992)
    yield DataSet("NASA93", as_cases(*suite_set("nasa93")))
    usp05 = read_table(DATA / "usp05.arff").query("Effort > 0")
    yield DataSet("usp05", as_cases(usp05.drop(columns=["ID", "Effort"]), usp05["Effort"]))


def report(done=None):
    found = EXPERIMENTS["mase"].run(Study(list(data_sets()), done={} if done is None else done))
    for title in ("Means over", "Milliseconds", "in each split, Desharnais", "features selected, Desharnais"):
        exhibit = next(one for one in found if title in one.title)
        yield f"\n{exhibit.caption}."
        yield from markdown(exhibit.table, "{:,.1f}" if title == "Milliseconds" else "{:z.3f}")
