"""The default method on labels and features as they really come."""

import numpy as np
import pandas as pd
import pytest

from labelsieve import estimate_noise, filter_regression
from tests.support import samples
from tests.support.answers import codes_of
from tests.support.files import flats

ROWS = 800


@pytest.fixture
def rng():
    return np.random.default_rng(5)


HONEST_LABELS = {
    "even scatter": lambda x, rng: 5 * x[:, 0] + x[:, 1] + rng.normal(0, 0.5, ROWS),
    "skewed prices": lambda x, rng: np.exp(11 + 2 * x[:, 0] + x[:, 1] + rng.normal(0, 0.5, ROWS)),
    "counts": lambda x, rng: rng.poisson(np.exp(3 * x[:, 0])),
    "rare counts": lambda x, rng: rng.poisson(0.5 * x[:, 0]),
    "ratings": lambda x, rng: np.clip(np.round(1 + 6 * x[:, 0] + rng.normal(0, 0.8, ROWS)), 1, 7),
    "ratings that huddle": lambda x, rng: (
        np.round(5 + x[:, 0] + rng.normal(0, 0.3, ROWS)) + rng.choice([-2, -1, 0, 1], ROWS, p=[0.005, 0.05, 0.9, 0.045])
    ),
    "half zeros at random": lambda x, rng: (rng.random(ROWS) < 0.5) * np.exp(3 * x[:, 0] + rng.normal(0, 1, ROWS)),
    "half zeros by rule": lambda x, rng: (x[:, 1] > 0.5) * np.exp(3 * x[:, 0] + rng.normal(0, 0.7, ROWS)),
    "half zeros, no signal": lambda x, rng: (rng.random(ROWS) < 0.5) * rng.lognormal(2, 1.5, ROWS),
    "scatter grows tenfold": lambda x, rng: 20 * x[:, 1] + rng.normal(0, 0.3 + 2.7 * x[:, 0]),
    "two modes by feature": lambda x, rng: 50 * (x[:, 0] > 0.7) + 3 * x[:, 1] + rng.normal(0, 1, ROWS),
    "two modes at random": lambda x, rng: 10 * x[:, 0] + rng.choice([-4, 4], ROWS) + rng.normal(0, 0.5, ROWS),
    "two uneven modes": lambda x, rng: 10 * x[:, 0] + 8 * (rng.random(ROWS) < 0.38) + rng.normal(0, 0.5, ROWS),
    "rare claims": lambda x, rng: (rng.random(ROWS) < 0.06) * rng.lognormal(7, 1, ROWS),
    "a few gifts": lambda x, rng: (rng.random(ROWS) < 0.015) * rng.choice([50, 100, 500], ROWS),
    "seldom yes": lambda x, rng: (rng.random(ROWS) < 0.1 * x[:, 0]).astype(float),
    "price tiers": lambda x, rng: np.array([9, 12, 15, 19, 25, 29, 99])[(7 * x[:, 0]).astype(int)],
    "wealth": lambda x, rng: np.exp(4 * x[:, 0] + rng.normal(0, 1.2, ROWS)) * rng.choice([1, -0.3], ROWS, p=[0.7, 0.3]),
    "heavy tails": lambda x, rng: 3 * x[:, 0] + rng.standard_t(3, ROWS),
    "one long tail": lambda x, rng: 10 * x[:, 0] + rng.exponential(2, ROWS),
    "a second regime": lambda x, rng: (
        5 * x[:, 0] + rng.normal(0, 0.4, ROWS) + 9 * (rng.random(ROWS) < 0.4 * (x[:, 1] > 0.75))
    ),
    "shared levels": lambda x, rng: np.array([55, 95, 140, 182, 330])[
        (3 * x[:, 0] + 2 * x[:, 1] * rng.random(ROWS)).astype(int)
    ],
    "yes or no": lambda x, rng: (rng.random(ROWS) < x[:, 0]).astype(float),
}


@pytest.mark.parametrize("kind", HONEST_LABELS)
def test_honest_labels_are_left_alone_and_lie_in_their_intervals(kind, rng):
    features = rng.random((ROWS, 4))
    labels = HONEST_LABELS[kind](features, rng)
    result = filter_regression(features, labels)
    assert result.keep_ratio >= 0.995
    assert np.mean((result.lower <= labels) & (labels <= result.upper)) > 0.85


@pytest.mark.parametrize("kind", ["even scatter", "skewed prices", "counts", "ratings", "half zeros by rule"])
def test_one_absurd_label_is_flagged_and_harms_no_other(kind, rng):
    features = rng.random((ROWS, 4))
    labels = HONEST_LABELS[kind](features, rng).astype(float)
    labels[3] = 1e250
    result = filter_regression(features, labels)
    assert result.score.argmax() == 3 and not result.keep[3]
    assert result.keep_ratio >= 0.995 and result.upper.max() < 1e8


EXACT_LABELS = {
    "line": lambda x: x @ [3, -2, 1],
    "product": lambda x: x[:, 0] * x[:, 1],
    "wave": lambda x: np.sin(3 * x[:, 0]) + x[:, 1] ** 2,
    "growth": lambda x: np.exp(x[:, 0]),
}


@pytest.mark.parametrize("kind", EXACT_LABELS)
@pytest.mark.parametrize("rows", [60, 500])
@pytest.mark.parametrize("spread", ["uniform", "normal"])
def test_labels_that_are_an_exact_function_are_all_kept(kind, rows, spread, rng):
    features = rng.uniform(-1, 1, (rows, 3)) if spread == "uniform" else rng.normal(size=(rows, 3))
    assert filter_regression(features, EXACT_LABELS[kind](features)).keep.all()


def test_rows_beside_a_cliff_are_kept(rng):
    features = rng.normal(size=(500, 3))
    assert filter_regression(features, 10.0 * (features[:, 0] > 0) + features[:, 1]).keep.all()


@pytest.mark.parametrize("seed", range(3))
def test_a_label_swapped_with_a_feature_is_not_excused_by_its_absurd_feature(seed, rng):
    height = rng.normal(170, 9, 200)
    weight = 0.9 * height - 88 + rng.gamma(4, 4, 200) - 16
    features = np.column_stack([height, weight + rng.normal(0, 2, 200), height + rng.normal(0, 2, 200)])
    features[0, 0], weight[0] = weight[0], features[0, 0]
    assert np.flatnonzero(~filter_regression(features, weight, seed=seed).keep).tolist() == [0]


def test_a_row_far_out_on_a_straight_line_is_kept(rng):
    features = rng.lognormal(0, 1, (400, 2))
    features[0, 0] = 200
    assert filter_regression(features, 3 * features[:, 0] + rng.normal(0, 0.5, 400)).keep.all()


@pytest.mark.parametrize("share", [0.01, 0.1, 0.4])
def test_the_cut_and_the_rate_follow_the_amount_of_noise(share):
    features, labels, wrong = samples.table(ROWS, wrong=int(share * ROWS))
    result = filter_regression(features, labels)
    assert np.mean(result.keep == wrong) < 0.005
    assert result.noise_rate == pytest.approx(share, abs=0.03)
    assert np.abs(result.suggested - samples.table(ROWS)[1])[wrong].mean() < 0.4


def test_a_slipped_decimal_point_in_a_price_is_found_either_way(rng):
    features = rng.random((ROWS, 3))
    prices = np.exp(10 + 4 * features[:, 0] + rng.normal(0, 0.2, ROWS))
    prices[:10] *= [10, 0.1] * 5
    assert np.flatnonzero(~filter_regression(features, prices).keep).tolist() == list(range(10))


@pytest.mark.parametrize("shape", [(ROWS, 5), (100, 200)])
@pytest.mark.parametrize("draw", ["normal", "lognormal", "laplace"])
def test_features_that_predict_nothing_give_a_warning_and_no_flags(shape, draw, rng):
    result = filter_regression(rng.normal(size=shape), getattr(rng, draw)(size=shape[0]))
    assert "weak_features" in codes_of(result)
    assert result.keep.all() and not result.skipped


@pytest.mark.parametrize("code", [-200, -1, 9999])
def test_a_missing_value_code_is_flagged_even_where_the_features_predict_it(code):
    features, labels, _ = samples.table(ROWS)
    labels += 20
    labels[:200], features[:200, 2] = code, code
    result = filter_regression(features, labels)
    assert np.flatnonzero(~result.keep).tolist() == list(range(200))
    assert codes_of(result) == ["missing_value_code"]


@pytest.mark.parametrize("witness", ["model", "size"])
def test_a_price_that_looks_like_a_code_stays_where_a_column_vouches_for_it(witness, rng):
    size = rng.random(400)
    is_pro = size > 0.9 if witness == "size" else rng.random(400) < 0.1
    features = pd.DataFrame({"size": size, "model": np.where(is_pro & (witness == "model"), "pro", "basic")})
    result = filter_regression(features, np.where(is_pro, 999, (100 + 300 * size + rng.normal(0, 8, 400)).round()))
    assert result.keep.all() and not result.warnings


def test_the_days_of_an_outage_do_not_vouch_for_its_code():
    features, labels, _ = samples.table(400)
    labels[300:] = -200
    frame = pd.DataFrame(features).assign(day=pd.date_range("2024-01-01", periods=400))
    assert np.flatnonzero(~filter_regression(frame, labels).keep).tolist() == list(range(300, 400))


@pytest.mark.parametrize("cell", [1e4, -1e12, 1e300])
def test_one_absurd_feature_hides_no_error_and_costs_no_label(cell):
    features, labels, wrong = samples.table(ROWS, wrong=16)
    features[np.argmin(wrong), 0] = cell
    assert (filter_regression(features, labels).keep != wrong).all()


def test_the_ranking_follows_the_errors_where_they_are_too_small_to_flag(rng):
    features = rng.random((ROWS, 2))
    errors = rng.normal(0, 1, ROWS)
    result = filter_regression(features, 20 * features[:, 0] + errors)
    assert result.keep.all() and np.abs(errors)[np.argsort(-result.score)[:20]].min() > 1.5


@pytest.mark.parametrize("draw", [lambda rng: rng.integers(-3, 4, 300), lambda rng: rng.poisson(4, 300) - 1])
def test_an_ordinary_negative_value_is_not_a_code(draw, rng):
    assert "missing_value_code" not in codes_of(estimate_noise(rng.random((300, 2)), draw(rng)))


def test_a_category_with_many_values_is_learnt_beside_ids_and_gaps(rng):
    shops = rng.integers(150, size=1500)
    frame = pd.DataFrame({"id": range(1500), "shop": [f"shop {shop}" for shop in shops], "size": rng.random(1500)})
    labels = rng.normal(0, 10, 150)[shops] + 5 * frame["size"].to_numpy() + rng.normal(0, 0.5, 1500)
    labels[:20] += rng.choice([-15, 15], 20)
    frame = frame.assign(code=frame.id.map("row-{}".format), size=frame["size"].mask(rng.random(1500) < 0.1))
    result = filter_regression(frame, labels)
    assert result.doubtful[:20].sum() >= 16 and result.doubtful[20:].sum() <= 10 and result.keep[20:].all()


def test_wide_embeddings_are_learnt(rng):
    meaning = rng.normal(size=(500, 8))
    embeddings = meaning @ rng.normal(size=(8, 600)) + rng.normal(size=(500, 600))
    labels = meaning[:, 0] + rng.normal(0, 0.1, 500)
    labels[:10] += 2
    result = filter_regression(embeddings.astype(np.float32), labels)
    assert result.doubtful[:10].all() and result.keep[:10].sum() <= 1 and result.keep[10:].all()


def test_copies_of_a_wrong_row_do_not_vouch_for_each_other():
    features, labels, wrong = samples.table(200, wrong=6)
    result = filter_regression(np.tile(features, (4, 1)), np.tile(labels, 4))
    assert np.mean(result.keep == np.tile(wrong, 4)) <= 0.005


def test_rows_of_one_group_do_not_vouch_for_each_other(rng):
    patients = np.repeat(np.arange(60), 12)
    features = rng.random((60, 3))[patients] + rng.normal(0, 0.002, (720, 3))
    labels = 10 * features[:, 0] + rng.normal(0, 0.3, 720) + 7 * (patients == 0)
    assert filter_regression(features, labels).keep[:12].all()
    assert np.flatnonzero(~filter_regression(features, labels, groups=patients).keep).tolist() == list(range(12))


@pytest.mark.parametrize("models", [1, 5])
def test_the_callers_own_predictions_are_enough(models, rng):
    _, labels, wrong = samples.table(400, wrong=20)
    predictions = samples.table(400)[1][:, None] + rng.normal(0, 0.4, (400, models))
    assert (filter_regression(labels=labels, predictions=predictions).keep != wrong).all()


def test_many_zeros_are_kept_beside_the_callers_own_predictions(rng):
    expected = rng.random(ROWS)
    labels = (rng.random(ROWS) < expected) * rng.lognormal(0, 0.5, ROWS)
    assert filter_regression(labels=labels, predictions=expected).keep_ratio > 0.995


def test_a_zero_is_flagged_where_the_features_rule_it_out(rng):
    features = rng.random((ROWS, 2))
    labels = (features[:, 0] > 0.5) * (10 + 5 * features[:, 1] + rng.normal(0, 0.5, ROWS))
    lost = np.flatnonzero(features[:, 0] > 0.6)[:16]
    labels[lost] = 0
    flagged = ~filter_regression(features, labels).keep
    assert flagged[lost].mean() > 0.8 and flagged.sum() <= 17


def test_a_count_of_one_among_expected_zeros_is_kept(rng):
    games = np.where(rng.random(ROWS) < 0.5, 0, rng.integers(20, 150, ROWS))
    runs = rng.poisson(0.02 + 0.4 * games)
    assert filter_regression(games, runs).keep[runs == 1].all()


def test_a_large_table_is_judged_in_blocks(monkeypatch):
    monkeypatch.setattr("labelsieve.tasks.numbers.auto.blocks.BLOCK_ROWS", 250)
    features, labels, wrong = samples.table(700, wrong=35)
    assert np.mean(filter_regression(features, labels).keep == wrong) < 0.005


def test_a_false_discovery_rate_holds_and_a_looser_one_flags_a_superset(rng):
    truth = rng.uniform(0, 10, 5000)
    wrong = rng.random(5000) < 0.2
    labels = truth + rng.normal(0, 1, 5000) + wrong * rng.normal(0, 10, 5000)
    strict, loose = (
        ~filter_regression(labels=labels, predictions=truth, false_discovery_rate=rate).keep for rate in (0.05, 0.2)
    )
    assert loose[strict].all() and loose.sum() > strict.sum() > 200
    assert 1 - wrong[strict].mean() < 0.06 and 1 - wrong[loose].mean() < 0.22


def test_the_self_test_finds_the_size_that_is_caught_and_leaves_the_answer_alone(rng):
    features = rng.random((600, 2))
    sizes = []
    for scatter in (0.1, 1.0):
        labels = 10 * features[:, 0] + rng.normal(0, scatter, 600)
        tested = estimate_noise(features, labels, self_test=True)
        smallest, *_, largest = tested.self_test.levels
        assert smallest.caught < smallest.planted / 2 and largest.caught == largest.planted >= 10
        sizes.append(tested.self_test.detectable_error / scatter)
    assert (tested.score == estimate_noise(features, labels).score).all()
    assert all(3 < size < 12 for size in sizes)


@pytest.mark.parametrize(("rows", "gaps"), [(40, 1), (400, 3), (400, 30)])
def test_a_row_that_lacks_the_feature_that_matters_is_flagged_only_for_an_absurd_label(rows, gaps):
    frame = flats(rows)
    frame.loc[[9, *frame.area[10:].nlargest(gaps).index], "area"] = np.nan
    assert np.flatnonzero(~filter_regression(frame, frame.pop("price")).keep).tolist() == [9]


@pytest.mark.parametrize("seed", range(5))
def test_no_model_finds_a_rows_own_label_in_shuffled_features(seed):
    frame = flats(400).drop(9).apply(np.random.default_rng(seed).permutation)
    assert [warning.code for warning in filter_regression(frame, frame.pop("price")).warnings] == ["weak_features"]
