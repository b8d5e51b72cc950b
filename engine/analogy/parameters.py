"""A recipe's fields as scikit-learn names nested parameters: `recipe__k`, `recipe__weighting__kind`."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace


def nested_parameters(settings: Struct, prefix: str) -> Iterator[tuple[str, Any]]:
    for field, value in asdict(settings).items():
        yield f"{prefix}__{field}", value
        if isinstance(value, Struct):
            yield from nested_parameters(value, f"{prefix}__{field}")


def with_parameter(settings: Any, path: str, value: object) -> Any:
    """A copy with another value at a path such as `weighting__kind`; the same struct if it has that value."""
    field, _, rest = path.partition("__")
    old = getattr(settings, field)
    new = with_parameter(old, rest, value) if rest else value
    return settings if new is old else replace(settings, **{field: new})
