"""Estimates are shown no more precisely than they are known."""


def rounded(value: float, digits: int | None = None) -> float:
    """By default three significant digits if the number starts with a 1, else two: 1,250 but 4,200."""
    if digits is None:
        digits = 3 if f"{abs(value):e}".startswith("1") else 2
    return float(f"{value:.{digits}g}")
