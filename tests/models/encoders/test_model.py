import os
import subprocess
import sys

import numpy as np
import onnx
import pytest

from labelsieve import ImageModel, ModelError, detect_label_noise
from labelsieve_service.cache.memory import MemoryCache
from tests.support import samples
from tests.support.answers import with_cache
from tests.support.samples import encoded, picture


def test_the_model_finds_wrong_labels_among_images_that_it_has_not_seen(model):
    images, labels, wrong = samples.pictures(40, wrong=4, seed=1)
    result = detect_label_noise(labels, images=images, model=model)
    assert result.flagged.tolist() == wrong.tolist()
    assert result.provenance.model_hash == model.hash


def test_an_image_gets_the_same_verdict_alone_and_in_any_batch(model):
    images = [encoded(picture(samples.SHAPES[row % 2], seed=row)) for row in range(20)]
    together = detect_label_noise(["disc"] * 20, images=images, model=model)
    for row, image in enumerate(images):
        alone = detect_label_noise(["disc"], images=[image], model=model)
        assert (alone.flagged[0], alone.score[0]) == (together.flagged[row], together.score[row])


def test_bad_images_are_skipped_and_the_rest_keep_their_places(model, tmp_path):
    good, photo = encoded(picture("disc")), encoded(picture("disc", (200, 200)), "JPEG")
    images = [b"", good, b"not an image", photo[: len(photo) // 2], tmp_path / "absent.png", good]
    result = detect_label_noise(["stripes"] * 6, images=images, model=model)
    assert [row.index for row in result.skipped] == [0, 2, 3, 4]
    assert result.suggested.tolist() == [None, "disc", None, None, None, "disc"]


def test_a_tiny_and_a_huge_image_go_in_one_request(model):
    images = [encoded(picture("disc", (8, 8))), encoded(picture("disc").resize((4000, 3000)), "JPEG")]
    result = detect_label_noise(["disc", "disc"], images=images, model=model)
    assert np.isfinite(result.score).all()


def test_predictions_are_cached_by_content_whatever_the_labels_or_the_order(model):
    images, labels, _ = samples.pictures(6)
    cache = MemoryCache(2**20)
    first = with_cache(cache, "detect_label_noise", labels=labels, images=images, model=model)
    second = with_cache(cache, "detect_label_noise", labels=labels, images=images[::-1], model=model, threshold=0.5)
    assert (first.cached, second.cached) == (False, True)
    assert (second.likelihood == first.likelihood[::-1]).all()


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({}, "no labelsieve metadata"),
        ({"labelsieve.format_version": "99"}, "upgrade"),
        ({"labelsieve.format_version": "1"}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_understood_is_refused(model_dir, tmp_path, metadata, cause):
    graph = onnx.load(model_dir / "shapes.onnx")
    onnx.helper.set_model_props(graph, metadata)
    onnx.save(graph, tmp_path / "other.onnx")
    with pytest.raises(ModelError, match=cause):
        ImageModel(tmp_path / "other.onnx")


def test_the_service_scores_without_torch_and_turns_telemetry_off_before_onnxruntime_loads(model_dir):
    script = """if True:
        import os, sys
        seen = []
        sys.addaudithook(
            lambda event, arguments: event == "import" and arguments[0] == "onnxruntime"
            and seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
        )
        import labelsieve_service.server, labelsieve
        labelsieve.ImageModel(sys.argv[1])
        print(seen, "torch" in sys.modules)
    """
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    output = subprocess.check_output([sys.executable, "-c", script, model_dir / "shapes.onnx"], env=environment)
    assert output.strip() == b"['1'] False"
