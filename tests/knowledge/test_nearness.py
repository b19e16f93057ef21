import random

import pytest

from tether.knowledge.nearness import Nearness

# Where a model puts unrelated texts, and how widely.
SCALES = [(0, 0.08), (0.18, 0.055), (0.45, 0.04), (0.75, 0.02)]


def unrelated(usual, spread, count=100):
    chance = random.Random(1)
    return [usual + spread * chance.uniform(-1.7, 1.7) for _ in range(count)]


@pytest.mark.parametrize(("usual", "spread"), SCALES)
def test_only_what_stands_out_is_near_on_any_scale(usual, spread):
    others, answer = unrelated(usual, spread), usual + 5 * spread
    nearness = Nearness.of([*others, answer], [], 101)
    assert nearness.is_near(answer)
    assert not any(map(nearness.is_near, others))


@pytest.mark.parametrize(("usual", "spread"), SCALES)
def test_a_sound_model_lifts_an_answer_over_a_word_shared_by_chance(usual, spread):
    answer, stray = usual + 5 * spread, usual + spread
    nearness = Nearness.of(unrelated(usual, spread), [(0.2, stray), (0.15, answer)], 100)
    assert 0.15 + nearness.bonus(answer) > 0.2 + nearness.bonus(stray)


def test_a_model_that_cannot_read_the_language_leaves_the_words_in_charge():
    others, matched, lookalike = unrelated(0.5, 0.1), 0.45, 0.9
    nearness = Nearness.of([*others, lookalike], [(0.15, matched)], 101)
    assert 0.15 + nearness.bonus(matched) > 0.05 + nearness.bonus(lookalike)
    assert not nearness.is_near(lookalike)


@pytest.mark.parametrize(
    ("cosines", "near"),
    [
        ([0.6], [0.6]),
        ([0.1], []),
        ([0.9, 0.1], [0.9]),
        ([0.45, 0.4, 0.3, 0.25, 0.2, 0.2], [0.45, 0.4]),
        ([0.8, 0.78, 0.75, 0.74, 0.7, 0.7], []),
        ([1.0] * 40, []),
    ],
)
def test_libraries_in_which_nothing_can_stand_out(cosines, near):
    nearness = Nearness.of(cosines, [], len(cosines))
    assert list(filter(nearness.is_near, cosines)) == near
