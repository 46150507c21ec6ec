"""Each formula against a worked example of its definition."""

import random
from math import log, log2

import pytest
from scipy import stats

from wsddb.searches import statistics
from wsddb.searches.statistics import Units


@pytest.mark.parametrize(
    ("hits", "tokens", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_one_unit_has_wilsons_interval_as_in_newcombes_examples(hits, tokens, low, high):
    assert Units([tokens]).interval([(hits, tokens)]) == pytest.approx((low, high), abs=5e-5)


def test_several_units_have_wilsons_interval_at_their_effective_size():
    # The rate is 0.02. The residuals are 8, -2 and -6, so its variance is 3/2 × 104 / 600².
    effective = 0.02 * 0.98 / (1.5 * 104 / 600**2)
    for bound in Units([100, 200, 300]).interval([(10, 100), (2, 200)]):
        score = abs(0.02 - bound) / (bound * (1 - bound) / effective) ** 0.5
        assert score == pytest.approx(stats.t.ppf(0.975, 2))


def test_units_that_agree_exactly_are_no_surer_than_independent_tokens():
    assert Units([100] * 4).interval([(5, 100)] * 4) == Units([400]).interval([(20, 400)])


def test_the_interval_holds_the_rate_of_a_bursty_word_which_counting_tokens_does_not():
    chance, covered, naive = random.Random(1), 0, 0
    for _ in range(400):
        sizes = [chance.randint(1000, 5000) for _ in range(40)]
        found = [(round(size * chance.expovariate(100)), size) for size in sizes]
        low, high = Units(sizes).interval(found)
        covered += low <= 0.01 <= high
        low, high = Units([sum(sizes)]).interval([(sum(n for n, _ in found), sum(sizes))])
        naive += low <= 0.01 <= high
    assert 0.92 < covered / 400 < 0.98
    assert naive / 400 < 0.4


@pytest.mark.parametrize("freedom", [*range(1, 13), 30, 1000])
def test_students_t(freedom):
    assert statistics.student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=4e-4)


@pytest.mark.parametrize(
    ("sizes", "counts", "dp"),
    [
        ([200, 200, 200], [3, 3, 3], 0),
        ([200, 200, 200], [9, 0, 0], 2 / 3),
        ([1, 1, 98], [98, 1, 1], 0.97),
        ([1, 1, 98], [0, 0, 100], 0.02),
        ([9, 10, 10, 10, 11], [1, 2, 3, 4, 5], 0.18),
    ],
)
def test_griess_deviation_of_proportions(sizes, counts, dp):
    pairs = list(zip(counts, sizes, strict=True))
    assert sum(abs(n / sum(counts) - size / sum(sizes)) for n, size in pairs) / 2 == pytest.approx(
        dp
    )
    with_hits = [each for each in pairs if each[0]]
    assert Units(sizes).deviation_of_proportions(with_hits) == pytest.approx(dp)


def test_keyness_is_rayson_and_garsides_log_likelihood():
    # 40 occurrences in 3,000 tokens: 13⅓ are expected in the 1,000, and 26⅔ in the 2,000.
    expected = 2 * (30 * log(30 / (40 / 3)) + 10 * log(10 / (80 / 3)))
    assert expected == pytest.approx(29.04, abs=0.005)
    assert statistics.keyness(30, 1000, 10, 2000) == pytest.approx(expected)
    assert statistics.keyness(10, 2000, 30, 1000) == pytest.approx(-expected)


def test_each_step_of_the_log_ratio_is_a_doubling():
    assert [statistics.log_ratio(n, 1000, 20, 2000) for n in (10, 20, 40, 80)] == [0, 1, 2, 3]
    assert statistics.log_ratio(4, 1000, 0, 1000) == 3


def test_log_dice_has_rychlys_properties():
    assert statistics.log_dice(50, 50, 50) == 14
    assert statistics.log_dice(1, 16_384, 16_384) == 0
    assert statistics.log_dice(20, 300, 900) - statistics.log_dice(10, 300, 900) == pytest.approx(1)


def test_mutual_information_compares_with_chance():
    assert statistics.mutual_information(20, 100, 50, 10_000) == log2(20 / 0.5)


def test_association_is_dunnings_log_likelihood():
    # His first bigram, "the swiss".
    table = [[110, 2442], [111, 29114]]
    value = statistics.association(110, 110 + 2442, 110 + 111, sum(map(sum, table)))
    assert value == pytest.approx(270.72, abs=0.005)
    by_scipy = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    assert value == pytest.approx(by_scipy.statistic)
