import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labelsieve.learning import kernel_ridge
from labelsieve.learning.content import Content
from labelsieve.learning.kernel_ridge import KernelRidge
from labelsieve.learning.ngrams import ngrams_of
from tests.support import samples


@given(st.integers(0, 10**6), st.integers(2, 30))
def test_each_prediction_is_that_of_a_ridge_fitted_without_the_rows_group_and_the_untrusted(seed, group_count):
    rng = np.random.default_rng(seed)
    content = Content.of(ngrams_of(samples.tickets(30)[0]), [rng.normal(size=(30, 4))])
    targets, groups, is_trusted = rng.normal(size=(30, 2)), rng.integers(group_count, size=30), rng.random(30) < 0.8
    ridge = KernelRidge(content, groups)
    predictions, kernel, mean = ridge.predict(targets, is_trusted), content.kernel(), targets[is_trusted].mean(axis=0)
    for row in range(30):
        others = is_trusted & (groups != groups[row])
        duals = np.linalg.solve(
            kernel[others][:, others] + ridge.penalty * np.eye(others.sum()), targets[others] - mean
        )
        np.testing.assert_allclose(predictions[row], mean + kernel[row, others] @ duals, atol=2e-3)


def test_a_large_set_is_learnt_in_blocks_of_like_rows(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "MOST_ROWS_IN_A_BLOCK", 80)
    texts, labels, _ = samples.tickets(600)
    given = np.unique(labels, return_inverse=True)[1]
    scores = KernelRidge(Content.of(ngrams_of(texts), []), None).predict(np.eye(3)[given], np.ones(600, dtype=bool))
    assert (scores.argmax(axis=1) == given).mean() > 0.97


@given(st.lists(st.text(max_size=30), min_size=1, max_size=8))
def test_any_texts_have_a_kernel_from_0_to_1_whatever_their_letter_case(texts):
    content = Content.of(ngrams_of([*texts, "Ünï cödé", "ÜNÏ  CÖDÉ"]), [])
    kernel = content.kernel()
    assert kernel.min() >= 0 and kernel.max() < 1.001 and np.isfinite(content.components()).all()
    assert kernel[-1, -2] > 0.999
