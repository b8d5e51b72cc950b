import pytest

from engine.cli.estimate_output import _chance


@pytest.mark.parametrize(
    ("share", "text"),
    [(0.999, "a chance of over 99%"), (0.001, "a chance of under 1%"), (0.35, "a 35% chance")],
)
def test_no_outcome_is_called_certain(share, text):
    assert _chance(share) == text
