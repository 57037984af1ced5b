import numpy as np
import pytest
import torch

from labelsieve import ImageModel, detect_label_noise
from labelsieve.errors import LabelSieveError
from labelsieve.training import auto, range_test, stopping
from labelsieve.training.batches import Batches
from labelsieve.training.job import train
from labelsieve.training.precision import training_dtype
from labelsieve.training.training_set import load_training_set
from tests.support import samples
from tests.support.samples import encoded, picture

IMAGES, LABELS, WRONG = samples.pictures(160, wrong=16)
OPTIONS = {"epochs": 5, "learning_rate": 0.05}
ON_THE_CPU = OPTIONS | {"device": "cpu"}  # where a run can be repeated to the last bit


class Killed(Exception):
    pass


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("auto") / "m.onnx"
    train(IMAGES, LABELS, path, **ON_THE_CPU)
    return ImageModel(path)


def test_the_stored_cut_finds_wrong_labels_among_seen_and_unseen_images(trained):
    # Five epochs on so few images end a little differently on each kind of processor.
    result = detect_label_noise(LABELS, images=IMAGES, model=trained)
    assert not result.flagged[~WRONG].any() and result.flagged[WRONG].mean() > 0.6 and result.doubtful[WRONG].all()
    images, labels, wrong = samples.pictures(20, wrong=3, seed=9)
    assert detect_label_noise(labels, images=images, model=trained).flagged.tolist() == wrong.tolist()


def test_an_image_gets_the_same_verdict_alone_mirrored_and_at_any_size(trained):
    disc = picture("disc", (32, 32))
    images = [
        encoded(disc),
        encoded(disc.transpose(0)),
        encoded(disc.resize((8, 8))),
        encoded(disc.resize((4000, 3000)), "BMP"),
    ]
    together = detect_label_noise(["stripes"] * 4, images=images, model=trained)
    alone = detect_label_noise(["stripes"], images=images[:1], model=trained)
    assert together.flagged.all() and alone.score[0] == together.score[0] == pytest.approx(together.score[1])


def test_a_killed_job_leaves_the_old_model_and_resumes_to_the_same_result(trained, tmp_path):
    output, steps = tmp_path / "m.onnx", []
    output.write_bytes(b"the earlier model")

    def die_midway(stage, done, total):
        if done > 0.7 * total:
            raise Killed

    with pytest.raises(Killed):
        train(IMAGES, LABELS, output, **ON_THE_CPU, progress=die_midway)
    assert output.read_bytes() == b"the earlier model"
    train(IMAGES, LABELS, output, **ON_THE_CPU, progress=lambda stage, done, total: steps.append(done / total))

    assert 0.6 < steps[0] < 0.7
    assert list(tmp_path.iterdir()) == [output]
    pixels = auto.PREPROCESSING.pixels_of(IMAGES[0])
    np.testing.assert_allclose(ImageModel(output).run(pixels), trained.run(pixels), atol=1e-5)


def test_a_checkpoint_from_other_labels_is_not_resumed(tmp_path):
    def steps_until_killed(labels):
        steps = []

        def record(stage, done, total):
            steps.append(done)
            if done > total / 2:
                raise Killed

        with pytest.raises(Killed):
            train(IMAGES[:16], labels, tmp_path / "m.onnx", **OPTIONS, progress=record)
        return steps

    assert steps_until_killed(LABELS[:16])[0] == 1
    assert steps_until_killed(LABELS[:16])[0] > 1
    assert steps_until_killed(LABELS[1:17])[0] == 1


def test_training_stops_and_goes_back_once_the_held_out_loss_has_risen(tmp_path, monkeypatch):
    losses = iter([1.0, 0.5, *range(2, 99)])
    monkeypatch.setattr(stopping, "held_out_losses", lambda *_: torch.full((10,), float(next(losses))))
    report = train(IMAGES[:8], LABELS[:8], tmp_path / "m.onnx", epochs=30, learning_rate=0.05)
    assert report.card.training["epochs"] == 2
    assert next(losses) == 2 + stopping.PATIENCE


def test_memorising_raises_the_held_out_loss_and_mere_confidence_does_not():
    rng = np.random.default_rng(0)
    true = rng.integers(2, size=400)
    labels = torch.tensor(true ^ (rng.random(400) < 0.2))

    def losses(predicted, confidence):
        return stopping.held_out_losses(
            torch.tensor(np.where(np.eye(2)[predicted], confidence, 1 - confidence)), labels
        )

    assert not stopping.is_clearly_worse(losses(true, 0.999), losses(true, 0.8))
    assert stopping.is_clearly_worse(losses(true ^ (rng.random(400) < 0.2), 0.999), losses(true, 0.8))


def test_a_rare_class_gives_no_image_to_the_held_out_set():
    labels = np.r_[[0] * 500, [1] * 6]
    rows, held_out = stopping.hold_out(labels, seed=0)
    assert sorted([*rows.tolist(), *held_out.tolist()]) == list(range(506))
    assert len(held_out) > 50 and not labels[held_out].any()


@pytest.mark.parametrize(("turn", "rate"), [(0.2, 0.07), (0.01, 0.04), (99, 0.12)])
def test_the_range_test_picks_a_rate_below_the_turn(turn, rate):
    found = range_test.find_learning_rate(lambda tried: 2 - min(tried, 0.005) * 100 + (tried > turn))
    assert found == pytest.approx(rate, rel=0.2)


def test_images_are_read_from_a_file_and_augmented_by_shifts_and_mirrors():
    images = load_training_set(IMAGES[:4], LABELS[:4], auto.PREPROCESSING)
    batches = Batches(images, auto.PREPROCESSING, torch.device("cpu"))
    rows = torch.zeros(30, dtype=torch.long)
    centre = batches.plain(rows)[0, :, 3:-3, 3:-3]

    def kinds(flips):
        return {
            is_mirrored
            for image in batches.augmented(rows, torch.Generator().manual_seed(0), flips=flips)
            for is_mirrored in (False, True)
            for top, left in np.ndindex(7, 7)
            if torch.equal(image[:, top : top + 26, left : left + 26], centre.flip(2) if is_mirrored else centre)
        }

    assert isinstance(images.pixels, np.memmap)
    assert (kinds(flips=False), kinds(flips=True)) == ({False}, {False, True})


@pytest.mark.parametrize(("has_it", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_a_processor_trains_in_bfloat16_only_if_it_has_it(has_it, dtype, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_it})
    assert training_dtype(torch.device("cpu")) == dtype


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_cuda_the_set_is_trained_there(tmp_path):
    facts = train(IMAGES, LABELS, tmp_path / "m.onnx", **OPTIONS).card.training
    assert (facts["device"], facts["device_name"]) == ("cuda", torch.cuda.get_device_name())


@pytest.mark.parametrize(
    "devices",
    [
        ("cpu", "cpu"),
        pytest.param(("cpu", "cuda"), marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")),
    ],
)
@pytest.mark.parametrize("dtypes", [(torch.float32, torch.float16), (torch.float16, torch.float32)])
def test_a_checkpoint_resumes_on_a_device_of_another_precision(devices, dtypes, tmp_path, monkeypatch):
    """float16, as on an older GPU, scales its loss, and the others do not."""
    shares = []

    def run(device, dtype, until):
        def note(stage, done, total):
            shares.append(done / total)
            if done > until * total:
                raise Killed

        shares.clear()
        monkeypatch.setattr("labelsieve.training.learner.training_dtype", lambda _: dtype)
        with pytest.raises(Killed):
            train(IMAGES, LABELS, tmp_path / "m.onnx", **OPTIONS, device=device, progress=note)

    run(devices[0], dtypes[0], until=0.25)
    run(devices[1], dtypes[1], until=0.25)
    assert shares[0] > 0.2


def test_cuda_that_does_not_work_is_refused_with_its_cause_before_any_image_is_read(tmp_path):
    with pytest.raises(LabelSieveError, match=r"CUDA is not usable: .*PyTorch"):
        train(None, None, tmp_path / "m.onnx", device="cuda:63")
