"""The benchmarks run rarely, so a name that they need could go unnoticed."""

from importlib import import_module

import pytest

from tests.data import ROOT


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/benchmarks/[a-z]*.py")))
def test_a_benchmark_finds_what_it_imports(name):
    module = import_module(f"tests.benchmarks.{name}")
    assert name == "harness" or callable(module.report)
