"""Whether ranges and totals hold, also over time, and how Recommended does against a team's own estimates."""

from itertools import pairwise

import numpy as np
from sklearn.model_selection import KFold

from engine import make_estimator
from engine.evaluation.evaluation import evaluate
from engine.evaluation.own_estimates import CALIBRATED
from engine.evaluation.plans import EvaluationPlan
from engine.recipe import RECIPES
from tests.benchmarks.accuracy import SMALL, small_splits
from tests.benchmarks.harness import TARGETS, figure
from tests.data import both_suites, imported, suite, suite_set


def outcomes(model, new, actual):
    """Rows of actual, P10, P90, expected and 50/50."""
    figures = model.predict_quantiles(new, [0.1, 0.9]), model.predict_expected(new), model.predict(new)
    return np.column_stack([actual, *figures])


def cross_validated(method, name, *unknowns):
    """The outcomes with every input known, and then with each of these choices of unknown ones."""
    (features, effort), found = suite_set(name), []
    hidden = [[], *(unknown(features, effort) for unknown in unknowns)]
    for train, test in KFold(5, shuffle=True, random_state=0).split(effort):
        model, new = make_estimator(method).fit(features.iloc[train], effort[train]), features.iloc[test]
        found.append(
            [outcomes(model, new.assign(**dict.fromkeys(own, np.nan)), effort[test]) for own in hidden]
        )
    return np.concatenate(found, axis=1)


def on_small_histories(size):
    for features, effort in map(suite_set, both_suites()):
        for split in small_splits(len(effort), size, 6, 10):
            model = make_estimator().fit(features.iloc[split.train], effort[split.train])
            yield outcomes(model, features.iloc[split.test], effort[split.test])


def coverage(found):
    return np.mean((found[:, 1] <= found[:, 0]) & (found[:, 0] <= found[:, 2]))


def interval_score(found):
    """On log effort, so that data sets in different units can be pooled."""
    actual, low, high = np.log(found[:, :3]).T
    return np.mean(high - low + 10 * np.maximum(low - actual, 0) + 10 * np.maximum(actual - high, 0))


def sizes(features, effort):
    numbers = features.select_dtypes("number")
    return numbers.columns[numbers.rank().corrwith(features.assign(e=effort)["e"].rank()) > 0.5]


def sip_in_order():
    """The later half by TaskNumber, refitting every tenth: the outcomes, and the team's estimates."""
    cases = imported("Sip-task-info.csv")
    order = np.argsort(cases.frame["TaskNumber"].to_numpy()[cases.usable])
    features, effort = cases.training.features.iloc[order], cases.training.effort[order]
    found = [
        outcomes(
            make_estimator().fit(features[:start], effort[:start]), features[start:end], effort[start:end]
        )
        for start, end in pairwise(np.linspace(len(effort) // 2, len(effort), 6).astype(int))
    ]
    return np.vstack(found), features["HoursEstimate"].to_numpy()[len(effort) // 2 :]


def ebspm_by_year():
    """Each year from 2012 on, from the years before it."""
    cases = imported("ebspm.xlsx", "Actual_cost_EUR")
    features, effort, years = cases.training.features, cases.training.effort, cases.years[cases.usable]
    for year in np.unique(years[years >= 2012]):
        past, now = years < year, years == year
        model = make_estimator().fit(features[past], effort[past], dates=years[past])
        yield outcomes(model, features[now], effort[now])


def seera_errors():
    found = evaluate(
        imported("seera.xlsx"), {"ours": RECIPES["recommended"]}, EvaluationPlan(checks_ranges=False), 0
    )
    maes = {score.name: score.metrics.mae for score in found.scores}
    return maes["ours"], maes[CALIBRATED]


def _held(title, found, least=0.77):
    return figure(
        f"80% ranges hold {title}",
        f"{coverage(found):.1%}",
        f"at least {least:.0%}",
        coverage(found) >= least,
    )


def report():
    yield TARGETS
    found = {
        name: cross_validated("recommended", name, sizes, lambda features, _: features.columns[::2])
        for name in both_suites()
    }
    ours, without_sizes, half_known = np.concatenate(list(found.values()), axis=1)
    forest = np.vstack([cross_validated("forest", name)[0] for name in suite()])
    yield figure("80% ranges hold", f"{coverage(ours):.1%}", "77 to 84%", 0.77 <= coverage(ours) <= 0.84)
    score, rival = interval_score(np.vstack([found[name][0] for name in suite()])), interval_score(forest)
    yield figure(
        "Interval score, on `suite.json`",
        f"{score:.2f}, against the forest's {rival:.2f}",
        "below the forest's",
        score < rival,
    )
    yield _held("with every measure of size unknown", without_sizes)
    yield _held("with every second input unknown", half_known)
    yield from (_held(f"on histories of {size}", np.vstack(list(on_small_histories(size)))) for size in SMALL)
    sip, own = sip_in_order()
    for title, one in (("China", found["china"][0]), ("SiP, later half", sip)):
        share = one[:, 3].sum() / one[:, 0].sum()
        yield figure(
            f"Expected values over the actual total, {title}",
            f"{share:.2f}",
            "0.90 to 1.10",
            abs(share - 1) <= 0.1,
        )
    yield figure("50/50 estimates over the actual total, SiP", f"{sip[:, 4].sum() / sip[:, 0].sum():.2f}")
    share = np.abs(sip[:, 4] - sip[:, 0]).mean() / np.abs(own - sip[:, 0]).mean()
    yield figure("MAE over the team's own, SiP, later half", f"{share:.3f}", "0.88", share <= 0.88)
    mae, rival = seera_errors()
    yield figure(
        "MAE on `seera.xlsx`",
        f"{mae:,.0f}, against the calibrated own estimate's {rival:,.0f}",
        "no higher",
        mae <= rival,
    )
    years = list(ebspm_by_year())
    *each, bias = (np.median(one[:, 4] / one[:, 0]) for one in (*years, np.vstack(years)))
    yield figure("Median estimate over actual, EBSPM", f"{bias:.2f}", "0.91 to 1.10", 1 / 1.1 <= bias <= 1.1)
    yield figure("The same in each year", ", ".join(f"{one:.2f}" for one in each))
    yield _held("on EBSPM", np.vstack(years), 0.76)
