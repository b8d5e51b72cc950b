"""Which way effort goes as an input grows."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from engine.errors import InputError, listed, quoted
from engine.features.feature import Feature


class Direction(StrEnum):
    AUTO = "auto"  # rising where the history shows that, and otherwise free
    RISING = "rising"
    FALLING = "falling"
    FREE = "free"


def checked_directions(directions: Mapping[str, str], features: Sequence[Feature]) -> dict[str, Direction]:
    if not isinstance(directions, Mapping):
        raise InputError('Give the directions by name, such as {"size": "rising"}.')
    by_name, checked = {feature.name: feature for feature in features}, {}
    for name, direction in ((str(name), direction) for name, direction in directions.items()):
        if name not in by_name:
            raise InputError(f"There is no feature {quoted(name)} to give a direction to.")
        if direction not in list(Direction):
            raise InputError(
                f"There is no direction {quoted(direction)}; choose from {listed(list(Direction))}."
            )
        if direction != Direction.AUTO:
            if not by_name[name].is_ordered:
                raise InputError(f"{quoted(name)} has no order, so it cannot have a direction.")
            checked[name] = Direction(direction)
    return checked
