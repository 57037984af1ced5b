import numpy as np
import pytest

from labelsieve.tasks.classes.calibration import Calibration
from tests.support import samples


@pytest.mark.parametrize("scale", [0.01, 100])
def test_it_finds_the_useful_model_and_the_random_labels_at_any_scale(scale):
    probabilities, labels, wrong = samples.predictions(3000, 4, wrong=600, strength=4)
    scores = scale * np.array([np.log(probabilities), np.random.default_rng(1).normal(0, 10, probabilities.shape)])

    calibration = Calibration.fit(scores, labels)

    assert calibration.weights[1] < 0.1 * calibration.weights[0]
    assert calibration.floors.sum() * 3 / 4 == pytest.approx(0.2, abs=0.02)
    assert np.mean(calibration.suspects(scores, labels) == wrong) > 0.98


def test_a_weak_models_own_mistakes_are_not_suspects():
    probabilities, labels, _ = samples.predictions(3000, 4, strength=1.5)
    scores = np.log(probabilities)[None]
    assert Calibration.fit(scores, labels).suspects(scores, labels).mean() < 0.03
