"""Each kind of extension that docs/development.md describes, tried with a toy."""

import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from engine import InputError, Recipe, make_estimator, select_features
from engine.analogy.similarity import Similarity
from engine.evaluation.nested_cv import nested_curve
from engine.features.design import Design
from engine.features.feature import FEATURE_KINDS, Feature, ModelColumns
from engine.features.history import History
from engine.features.kernel_codes import OWN
from engine.importing.example import example_project
from engine.recipe import ADAPTATIONS, SIMILARITIES, WEIGHTINGS, Search, Weighting, checked
from engine.runtime.progress import SILENT
from engine.runtime.registry import Registry
from engine.selection.scoring import Scorer
from engine.selection.search import run_search
from engine.storage.archive import decode_project, encode_project
from engine.trend.linear_trend import LinearTrend
from engine.trend.trend import MEMBERS, Trend
from engine.weighting.kind import WeightingKind
from tests.data import ROOT, projects


def in_new_process(code, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "recipe", [Recipe(adaptation="mode"), Recipe(similarity="mode"), Recipe(weighting=Weighting(kind="mode"))]
)
def test_an_unregistered_name_is_refused_in_a_recipe_and_in_a_file(recipe):
    with pytest.raises(InputError, match=r'There is no .* "mode"; choose from'):
        checked(recipe)
    for part in ({"recipe": recipe}, {"saved_recipes": {"Mine": recipe}}):
        with pytest.raises(InputError, match='"mode"'):
            decode_project(encode_project(replace(example_project(), **part)))


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="twice"):
        ADAPTATIONS.add("mean", ADAPTATIONS["median"])


def test_choices_are_listed_by_position_and_then_by_name():
    registry = Registry("toy", "engine.weighting.kinds")
    for name, position in {"d": (), "c": (), "b": (2,), "z": (1,)}.items():
        registry.add(name, name.upper(), *position)
    assert list(registry.view(str.lower).values()) == ["z", "b", "c", "d"]


@pytest.mark.parametrize(
    ("arguments", "absent"), [(["--help"], "numpy"), (["evaluate", "--help"], "numba sklearn pandas scipy")]
)
def test_help_loads_nothing_heavy(arguments, absent):
    report = f"atexit.register(lambda: print(set({absent.split()}) & set(sys.modules)))"
    code = f"import atexit, sys, main; {report}; main.main()"
    assert in_new_process(code, *arguments).endswith("\nset()\n")


def test_a_reference_is_one_new_file(tmp_path):
    (tmp_path / "least.py").write_text(
        "import numpy as np\n"
        "from engine.baselines.reference import Reference\n"
        "from engine.recipe import REFERENCES\n"
        "learn = lambda cases, *_: lambda values: np.full(len(values), cases.effort.min())\n"
        "REFERENCES.add('least', Reference('The least', 'The smallest effort so far.', learn))\n"
    )
    (tmp_path / "history.csv").write_text("Size,Effort\n10,100\n20,300\n30,600\n90,900\n")
    code = (
        "import sys, main, engine.baselines as b; b.__path__.append(sys.argv.pop(1)); sys.exit(main.main())"
    )
    options = ["--recipes", "The least", "--split", "leave-one-out"]
    printed = in_new_process(code, tmp_path, "evaluate", tmp_path / "history.csv", *options)
    assert "The least was tested on 4 cases" in printed
    assert ["least", "425"] in [line.split()[:2] for line in printed.splitlines()]  # 200, 200, 500 and 800


TWO_INPUTS = {"a": [0, 3, 10], "b": [4, 3, 10]}, [100, 200, 900]


def nearest_to_the_origin(**settings):
    return make_estimator(Recipe(k=1, **settings)).fit(*TWO_INPUTS).predict({"a": [0], "b": [0]})[0]


def test_a_similarity(register):
    def farthest_first(space, values, weights, rho):
        return 1 / (1 + space.weighted_sums(values, weights))

    register(SIMILARITIES, "contrary", Similarity("Contrary", "The less alike, the better.", farthest_first))
    assert nearest_to_the_origin(similarity="contrary") == 900


def test_a_weighting(register):
    register(
        WEIGHTINGS, "first", WeightingKind("First", "Only the first counts.", lambda _: np.array([1, 0]))
    )
    assert (nearest_to_the_origin(), nearest_to_the_origin(weighting=Weighting(kind="first"))) == (200, 100)


@dataclass(frozen=True, eq=False)
class Coordinates(ModelColumns):
    table: np.ndarray  # columns x codes

    @classmethod
    def learn(cls, features, values, own):
        return cls(np.repeat(own, 2), np.vstack([np.transpose(features[column].points) for column in own]))

    def matrix(self, values):
        return self.table[np.arange(len(self.owners)), values[:, self.owners].astype(int)]


@dataclass(frozen=True)
class Point(Feature):
    """A kind whose value is not one number: the float is a code for it."""

    points: tuple
    difference, model_columns = OWN, Coordinates

    @classmethod
    def learn(cls, name, values):
        return cls(name, tuple(sorted(set(values)))) if isinstance(values.iloc[0], tuple) else None

    def _encode(self, value):
        return float(self.points.index(value))

    def _decode(self, value):
        return str(self.points[int(value)])

    def fill_value(self, known):
        return 0.0

    def learn_difference(self, values):
        points = np.array(self.points)
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        return lambda ours, theirs: apart[np.ix_(ours.astype(int), theirs.astype(int))] / apart.max()


def test_a_feature_kind_with_several_model_columns(register):
    register(FEATURE_KINDS, "point", Point, 5)
    points = [(x, y) for x in (1.0, 2.0, 5.0) for y in (1.0, 3.0, 4.0)]
    table = pd.DataFrame({"a": ["x"] * 9, "place": points, "z": 1.0})
    effort = np.array(points) @ [100, 7]
    history = History.of(table, effort)
    design = Design.of(history)
    assert design.owners.tolist() == [0, 1, 1, 2]
    assert design.matrix(history.values).tolist() == [[1, *point, 0] for point in points]
    assert design.keep(np.array([0, 2])).matrix(history.values).tolist() == [[1, y] for _, y in points]
    assert make_estimator("lp4ee").fit(table, effort).predict(table) == pytest.approx(effort)
    assert np.corrcoef(make_estimator().fit(table, effort).predict(table), effort)[0, 1] > 0.95


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_a_feature_kind_with_its_own_difference(register, similarity):
    """Points on a line differ just as the numbers along it do."""
    register(FEATURE_KINDS, "point", Point, 5)
    numbers, effort = projects(30)
    points = numbers.assign(**{name: [(x, 2 * x) for x in numbers[name]] for name in ("noise", "size")})
    found = []
    for table in (numbers, points):
        model = make_estimator(Recipe(similarity=similarity, adaptation="similarity-weighted")).fit(
            table, effort
        )
        front = select_features(table, effort, "exact").front
        apart = model.model_.space.differences(model.history_.values[0], np.array([9, 4]))
        estimates = [*model.predict(table), *model.predict(table.assign(size=None))]
        found.append(
            ([one.features for one in front], [*estimates, *apart.flat, *(one.error for one in front)])
        )
    assert found[1] == (found[0][0], pytest.approx(found[0][1]))


class Known(Scorer):
    """Off by 10% for each feature that differs from the wanted subset."""

    cost = 10_000

    def estimates(self, subsets):
        wrong = (subsets != np.isin(self.cases.names, ["f1", "f4", "f7"])).sum(axis=1)
        return np.outer(1 + 0.1 * wrong, self.cases.effort)


NOISE = History.of(pd.DataFrame(np.random.default_rng(0).random((12, 10))).add_prefix("f"), np.arange(1, 13))


@pytest.mark.parametrize("method", ["mase", "exact", "sofs", "fsfs", "bsfs"])
def test_every_search_takes_another_scorer(method):
    search = Search(method=method, may_enumerate=False, generations=15)
    found = run_search(NOISE, search, 0, make_scorer=Known)
    assert (found.front[-1].features, found.front[-1].error) == (("f1", "f4", "f7"), 0)
    if method == "exact":
        assert (found.scored, [one.error for one in found.front]) == (1023, pytest.approx([0.2, 0.1, 0]))


def test_an_exact_search_goes_by_the_scorers_cost():
    class Dear(Known):
        cost = 2**35

    with pytest.raises(InputError, match="the limit is 7"):
        run_search(NOISE, Search(method="exact"), 0, make_scorer=Dear)


def test_the_nested_curve_takes_another_scorer_and_recipe():
    curves = [
        nested_curve(NOISE, Search(method="exact"), 0, make_scorer=Known, recipe=Recipe(k=k)) for k in (1, 12)
    ]
    assert {name for name, share in curves[0].chosen.items() if share} == {"f1", "f4", "f7"}
    # With every case as an analogue, the features make no difference.
    assert np.ptp(curves[1].errors) < 1e-12 < np.ptp(curves[0].errors)


@dataclass
class Average:
    """A trend member: the mean productivity."""

    profile: np.ndarray

    @classmethod
    def fit(cls, lesson, seed, progress):
        rates = lesson.target - lesson.scope
        member, without = cls(rates.mean() + lesson.knots), (rates.sum() - rates) / (len(rates) - 1)
        return member, member.profiles(rates), without[:, None] + lesson.knots

    def profiles(self, logs):
        return np.tile(self.profile, (len(logs), 1))


@pytest.mark.parametrize("members", [c for n in range(3) for c in combinations([*MEMBERS, Average.fit], n)])
def test_the_trend_takes_any_members(members):
    history = History.of(*projects(40))
    trend = Trend.fit(LinearTrend.fit(history, 0), history, 0, SILENT, members)
    shares = trend.blend.shares[1]
    assert (len(shares), sum(shares), min(shares) > 0) == (len(members) + 1, pytest.approx(1), True)
    # A case, adjusted to a project that is just like it, keeps its own effort.
    expected = trend.outlook(history.values).expected
    assert np.exp(expected + trend.residuals) == pytest.approx(history.effort)
    base, parts = trend.shap_values(history.values[7])
    assert base + parts.sum() == pytest.approx(expected[7])
