"""Images through the real pretrained backbone."""

import os

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

from labelsieve import ImageModel, LabelSieveError
from labelsieve.api.requests import DetectRequest
from labelsieve.context import Context
from labelsieve.encoders.images import embed_images
from labelsieve.local import backbones, extras
from labelsieve.local.disk_cache import DiskCache, cache_folder
from labelsieve.local.models import cache_for, default_backbone, with_models
from labelsieve.training.gpu_backbone import GpuBackbone
from tests.support import samples
from tests.support.programs import run_labelsieve

NEEDS_A_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_the_export_agrees_with_the_original(backbone_path):
    from huggingface_hub import snapshot_download
    from transformers import Dinov2Model

    folder = snapshot_download(backbones.NAME, allow_patterns=["config.json", "model.safetensors"])
    model = ImageModel(backbone_path)
    pixels = model.card.preprocessing.pixels_of(samples.encoded(samples.picture("disc")))
    with torch.no_grad():
        [tokens] = Dinov2Model.from_pretrained(folder)(
            torch.from_numpy(model.card.preprocessing.normalised(pixels[None]))
        )[0]
    np.testing.assert_allclose(model.run(pixels), torch.cat([tokens[0], tokens[1:].mean(dim=0)]), atol=1e-3)


def test_detect_without_a_model_exports_the_backbone_once_even_offline(backbone_path, tmp_path):
    images, labels, wrong = samples.pictures(30, wrong=2)
    names = samples.write_image_folder(tmp_path / "images", [*images, images[9]], [*labels, "disc"])
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "CUDA_VISIBLE_DEVICES": ""}

    first, second = (
        run_labelsieve("detect", "images", "--report", "r.csv", cwd=tmp_path, env=offline) for _ in range(2)
    )

    rows = pd.read_csv(tmp_path / "r.csv", index_col="path").loc[names]
    assert "Exporting" in first.stderr and "Exporting" not in second.stderr and first.stdout == second.stdout
    assert rows.flagged.tolist() == [*wrong, True]
    assert rows.conflict.dropna().index.tolist() == [names[9], names[30]]
    assert (cache_folder() / "dinov2-small-168-int8.onnx").stat().st_size < backbone_path.stat().st_size / 3


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_A_GPU)])
def test_the_backbone_for_a_gpu_embeds_as_the_exported_one_whatever_is_in_its_batch(backbone_path, device):
    images = [b"not an image", *samples.pictures(66)[0]]
    model = GpuBackbone(backbones.NAME, backbones.REVISION, 84, torch.device(device))
    together, exported = embed_images(images, model), embed_images(images[:4], ImageModel(backbone_path))
    np.testing.assert_allclose(together.values[:4], exported.values, atol=0.05)
    assert together.skipped == exported.skipped != [] and together.model_hash != exported.model_hash
    assert (embed_images(images[9:10], model).values == together.values[9]).all()


def test_a_damaged_default_encoder_is_made_again(encoder_path, monkeypatch, tmp_path):
    monkeypatch.setenv("LABELSIEVE_CACHE_DIR", str(tmp_path))

    def default_hash():
        return with_models(DetectRequest(texts=["a"]), None, None, no_encoder=False).text_model.hash

    sound = default_hash()
    [path] = tmp_path.glob("*.onnx")
    content = path.read_bytes()
    for damaged in (content[:1000], content[:9_000_000] + bytes(8) + content[9_000_008:]):
        path.write_bytes(damaged)
        assert default_hash() == sound


def test_a_damaged_disk_cache_is_begun_afresh(tmp_path):
    DiskCache(tmp_path / "cache").write({"key": np.ones(3)})
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(b"rubbish" * 1000)
    cache = DiskCache(tmp_path / "cache")
    assert cache.read(["key"]) == [None]
    cache.write({"key": np.ones(3)})
    assert DiskCache(tmp_path / "cache").read(["key"])[0].tolist() == [1, 1, 1]


def test_offline_and_without_the_model_it_says_so(tmp_path):
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    run = run_labelsieve("export-backbone", "--output", tmp_path / "m.onnx", env=environment)
    assert run.returncode == 2 and "HF_HUB_OFFLINE is set" in run.stderr


def test_it_says_what_it_downloads_before_it_does(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("labelsieve.encoders.hub.bytes_to_download", lambda *_: 88_000_000)
    said = []
    monkeypatch.setattr(
        "labelsieve.training.backbone.export_backbone", lambda *_, int8: said.append(capsys.readouterr().err)
    )
    backbones.export("facebook/dinov2-small", tmp_path / "m.onnx", "")
    assert "facebook/dinov2-small (88 MB)" in said[0]


def test_without_the_train_extra_it_prints_the_command_that_is_needed(monkeypatch, tmp_path):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setenv("LABELSIEVE_CACHE_DIR", str(tmp_path))
    with pytest.raises(LabelSieveError, match="make setup"):
        default_backbone(for_classes=True)


def test_embeddings_are_cached_on_disk_by_content(backbone_path, tmp_path):
    for name in ("a.png", "b.png"):
        samples.picture("stripes", seed=99).save(tmp_path / name)
    model = ImageModel(backbone_path)
    first, second = (
        embed_images([tmp_path / name], model, Context(cache=cache_for(DetectRequest(model=model))))
        for name in ("a.png", "b.png")
    )
    assert (first.cached, second.cached) == (False, True) and (first.values == second.values).all()
    assert DiskCache(cache_folder() / "embeddings" / "cache.db").read(["key"]) == [None]  # not a folder: a miss


def test_filter_finds_wrong_angles_of_rotated_images(backbone_path, tmp_path):
    angles = np.random.default_rng(0).uniform(0, 60, 120).round(1)
    for row, angle in enumerate(angles):
        turned = samples.picture("stripes", (40, 40), row).resize((120, 120)).rotate(angle, Image.Resampling.BILINEAR)
        turned.crop((30, 30, 90, 90)).save(tmp_path / f"{row}.png")
    angles[:4] += np.where(angles[:4] < 30, 30, -30)
    paths = [f"{row}.png" for row in range(119)] + ["absent.png"]
    pd.DataFrame({"path": paths, "angle": angles}).to_csv(tmp_path / "t.csv", index=False)

    run_labelsieve("filter", "t.csv", "--label", "angle", "--model", backbone_path, "--report", "r.csv", cwd=tmp_path)

    rows = pd.read_csv(tmp_path / "r.csv")
    assert rows.path[rows.flagged].tolist() == paths[:4] and "cannot be read" in rows.skipped[119]
