from dataclasses import replace

import numpy as np
import pytest
import torch

from labelsieve import ImageModel
from labelsieve.encoders.card import ModelCard
from labelsieve.tasks.classes.stored_cut import fit_stored_cut
from labelsieve.training import auto
from labelsieve.training.export import image_graph, write_model
from labelsieve.training.learner import Scorer
from labelsieve.training.paper import PREPROCESSING
from labelsieve.training.quantising import with_integer_convolutions
from labelsieve.training.resnet20 import ResNet20
from tests.support import samples


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    torch.manual_seed(0)
    scorer = torch.nn.Sequential(ResNet20(3, per_image_statistics=True), torch.nn.Softmax(dim=1)).eval()
    card = ModelCard(["a", "b", "é"], PREPROCESSING, fit_stored_cut(np.eye(3), np.arange(3), [0, 1, 2]), {"seed": 0})
    path = tmp_path_factory.mktemp("export") / "model.onnx"
    write_model(image_graph(scorer, card.preprocessing, "probabilities"), card, path)
    return scorer, card, path


@pytest.mark.parametrize("shape", [(8, 8), (32, 32), (17, 93), (120, 45), (256, 256)])
def test_onnx_agrees_with_torch(exported, shape):
    scorer, card, path = exported
    batch = np.random.default_rng(0).integers(0, 256, (1, *shape, 3), dtype=np.uint8)
    with torch.no_grad():
        expected = scorer(torch.from_numpy(card.preprocessing.normalised(batch))).numpy()
    np.testing.assert_allclose(ImageModel(path).run(batch[0]), expected[0], atol=1e-4, rtol=0)


def test_the_model_is_one_file_that_holds_its_card_and_no_path_of_this_machine(exported):
    _, card, path = exported
    assert list(path.parent.iterdir()) == [path]
    assert ImageModel(path).card == card
    assert b"resnet20.py" not in path.read_bytes()


def test_in_int8_it_is_far_smaller_and_gives_nearly_the_same_probabilities(exported, tmp_path):
    torch.manual_seed(0)
    card = replace(exported[1], preprocessing=auto.PREPROCESSING)
    pixels = np.array([card.preprocessing.pixels_of(one) for one in samples.pictures(40)[0]])
    images, scorer = card.preprocessing.normalised(pixels), Scorer(ResNet20(3, per_image_statistics=False), flips=True)
    with torch.no_grad():
        for _ in range(30):  # which gives the normalisations their statistics
            scorer(torch.from_numpy(images))
        expected = scorer.eval()(torch.from_numpy(images)).numpy()
    graph = with_integer_convolutions(images, image_graph(scorer, card.preprocessing, "probabilities"))
    write_model(graph, card, path := tmp_path / "int8.onnx")

    errors = np.array(list(map(ImageModel(path).run, pixels))) - expected
    assert errors.std(axis=0).max() < expected.std(axis=0).max() / 5 and np.abs(errors).max() < 0.05
    assert path.stat().st_size < exported[2].stat().st_size / 2
