"""Whatever happens to the cache of compiled code, the next start works, and repairs it."""

import runpy

import pytest

SOURCE = """
from engine.runtime.compiled import compiled

@compiled
def triple(number):
    return 3 * number
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Defines the function anew, as a new process would, and says whether its code came from the cache."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "loops.py").write_text(SOURCE)

    def start():
        triple = runpy.run_module("loops", run_name=__name__)["triple"]
        assert triple(14) == 42
        return bool(triple.stats.cache_hits)

    assert (start(), start()) == (False, True)
    return start


def zero_some_machine_code(data):
    middle = len(data) // 8
    return data[:middle] + bytes(64) + data[middle + 64 :]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        zero_some_machine_code,
    ],
    ids=["empty", "cut short", "all zeros", "some zeros"],
)
def test_a_damaged_file_is_replaced(start, tmp_path, suffix, damage):
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert (start(), start()) == (False, True)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_can_be_neither_read_nor_replaced_costs_only_time(start, tmp_path, suffix):
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.unlink()
    path.mkdir()
    assert (start(), start()) == (False, False)


def test_code_from_one_release_of_macos_serves_another_but_no_other_processor(start, monkeypatch):
    def start_on(triple):
        monkeypatch.setattr("numba.core.codegen.CPUCodegen.magic_tuple", lambda _: (triple, "generic", ""))
        return start()

    triples = ["arm64-apple-darwin23.4.0", "arm64-apple-darwin25.1.0", "x86_64-apple-darwin25.1.0"]
    assert list(map(start_on, triples)) == [False, True, False]
