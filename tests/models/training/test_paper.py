import pytest
import torch

from labelsieve import ImageModel, InputError, detect_label_noise
from labelsieve.training.job import train
from labelsieve.training.recipe import loss_of
from labelsieve.training.resnet20 import ResNet20
from tests.support import samples


def test_resnet20_has_nineteen_3x3_convolutions_and_the_papers_size():
    network = ResNet20(10, per_image_statistics=False)
    assert sum(getattr(layer, "kernel_size", None) == (3, 3) for layer in network.modules()) == 19
    assert round(sum(weights.numel() for weights in network.parameters()) / 1e6, 2) == 0.27


def test_per_image_statistics_are_what_batch_normalisation_does_at_batch_size_one():
    networks = []
    for per_image_statistics in (True, False):
        torch.manual_seed(0)
        networks.append(ResNet20(2, per_image_statistics=per_image_statistics))
    image = torch.randn(1, 3, 20, 30)
    torch.testing.assert_close(networks[0].eval()(image), networks[1].train()(image), atol=1e-4, rtol=0)


def test_mae_is_the_distance_between_the_probabilities_and_the_label():
    assert loss_of("mae", torch.tensor([[0.25, 0.75]]).log(), torch.tensor([0])).item() == pytest.approx(1.5)


def test_training_with_mae_skips_a_bad_image_and_finds_the_wrong_labels(tmp_path):
    images, labels, wrong = samples.pictures(200, wrong=20)
    report = train(
        [*images, b"broken"], [*labels, "disc"], tmp_path / "m.onnx", recipe="paper", loss="mae", learning_rate=1e-3
    )

    result = detect_label_noise(labels, images=images, model=ImageModel(tmp_path / "m.onnx"), threshold=0)
    assert [row.index for row in report.skipped] == [200]
    assert result.flagged.tolist() == wrong.tolist()


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_images_are_told_how_many_are_needed(count, tmp_path):
    images, labels, _ = samples.pictures(count)
    with pytest.raises(InputError, match="at least 2 images in 2 classes"):
        train(images, labels, tmp_path / "m.onnx")
