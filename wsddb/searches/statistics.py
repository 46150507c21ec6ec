"""The formulas. docs/statistics.md gives the source of each."""

from collections.abc import Collection, Iterable
from math import log, log2, sqrt

_Z = 1.959964
_FIRST_T = (12.706205, 4.302653, 3.182446, 2.776445)  # where the series below is too rough


class Units:
    """The sizes in tokens of the independent pieces of text that a rate is measured on."""

    def __init__(self, sizes: Collection[int]) -> None:
        self.count, self.tokens = len(sizes), sum(sizes)
        self._squares = sum(size * size for size in sizes)

    def interval(self, found: Collection[tuple[int, int]]) -> tuple[float, float]:
        """The 95% interval of the rate, from the count and size of each unit that has any.

        It is Wilson's, widened as far as the units differ by more than chance.
        """
        hits = sum(n for n, _ in found)
        rate, spread = min(hits / self.tokens, 1), _Z**2
        if self.count > 1 and 0 < rate < 1:
            # The sum of (n - rate × size)² over all units, without a visit to those with no hits.
            squares = rate**2 * self._squares + sum(n * (n - 2 * rate * size) for n, size in found)
            design_effect = self.count / (self.count - 1) * squares / (hits * (1 - rate))
            spread = max(spread, student_t(self.count - 1) ** 2 * design_effect)
        return _wilson(rate, spread / self.tokens)

    def deviation_of_proportions(self, found: Collection[tuple[int, int]]) -> float | None:
        """Gries's DP: all 9 hits in one of three equal parts give (2/3 + 1/3 + 1/3) / 2 = 0.67."""
        hits = sum(n for n, _ in found)
        if not hits or self.count < 2:
            return None
        # The surpluses equal the shortfalls, and only units with hits can have a surplus.
        return sum(max(n / hits - size / self.tokens, 0.0) for n, size in found)


def _wilson(rate: float, spread: float) -> tuple[float, float]:
    """`spread` is z² / n."""
    centre, half = rate + spread / 2, sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    return max(centre - half, 0.0) / (1 + spread), (centre + half) / (1 + spread)


def student_t(freedom: int) -> float:
    """The 97.5th percentile, by Fisher's expansion; SciPy would take longer to import."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    return _Z + sum(term / freedom**power for power, term in enumerate(_T_TERMS, 1))


_T_TERMS = (
    (_Z**3 + _Z) / 4,
    (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
    (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
)


def _g2(cells: Iterable[tuple[float, float]]) -> float:
    return 2 * sum(seen * log(seen / expected) for seen, expected in cells if seen > 0)


def keyness(count: int, size: int, other: int, other_size: int) -> float:
    """Log-likelihood, negative for a lower rate: 10 of 100 against 0 of 100 gives 20 ln 2."""
    rate = (count + other) / (size + other_size)
    value = _g2(((count, rate * size), (other, rate * other_size)))
    return value if count * other_size > other * size else -value


def log_ratio(count: int, size: int, other: int, other_size: int) -> float:
    """1 for twice the rate, 2 for four times. A count of 0 is taken as a half."""
    return log2(((count or 0.5) / size) / ((other or 0.5) / other_size))


def log_dice(together: int, one: int, other: int) -> float:
    return 14 + log2(2 * together / (one + other))


def mutual_information(together: int, row: int, column: int, total: int) -> float:
    return log2(together * total / (row * column))


def association(together: int, row: int, column: int, total: int) -> float:
    """Dunning's log-likelihood of a 2 × 2 table, negative for fewer than expected."""
    expected = row * column / total
    value = _g2(
        (
            (together, expected),
            (row - together, row - expected),
            (column - together, column - expected),
            (total - row - column + together, total - row - column + expected),
        )
    )
    return value if together >= expected else -value
