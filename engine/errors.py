"""The one error that users are meant to read."""


class InputError(ValueError):
    """Something is wrong with the user's data or request. The message names the cause and the place."""


def quoted(value: object, limit: int = 60) -> str:
    """Users' text as it appears inside a message: in quotes, on one line, and short."""
    text = " ".join(str(value).split())
    return f'"{text if len(text) <= limit else text[: limit - 1] + "…"}"'


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: list[str], most: int = 5) -> str:
    """A short English list: "A, B and 3 more"."""
    shown = items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
