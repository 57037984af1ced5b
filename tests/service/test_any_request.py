"""Whatever is sent, the answer is a result or a refusal, and never the service's own failure."""

import os
import subprocess

import grpc
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labelsieve_client.cells import as_value
from labelsieve_client.packing import pack
from labelsieve_client.v1 import labelsieve_pb2 as pb
from tests.support import samples
from tests.support.programs import LABELSIEVE

# `make verify` runs these again with many more examples.
EXAMPLES = int(os.environ.get("LABELSIEVE_EXAMPLES", 40))
many = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
CALLERS_FAULTS = {grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.NOT_FOUND, grpc.StatusCode.RESOURCE_EXHAUSTED}
RPCS = ["EstimateNoise", "FilterRegression", "DetectLabelNoise"]


def test_schemathesis_finds_that_rest_keeps_to_its_openapi_document(service, tmp_path):
    command = [
        LABELSIEVE.with_name("schemathesis"),
        "run",
        f"{service.url}/openapi.json",
        "--phases=examples,coverage,fuzzing",
    ]
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, f"--max-examples={EXAMPLES}", "--seed=0", "--suppress-health-check=all"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def send(service, rpc, content):
    with grpc.insecure_channel(service.target) as channel:
        try:
            answer = channel.unary_unary(f"/labelsieve.v1.LabelSieveService/{rpc}")(content)
        except grpc.RpcError as failure:
            assert failure.code() in CALLERS_FAULTS and failure.details().endswith("."), service.log[-1500:]
        else:
            assert getattr(pb, f"{rpc}Response").FromString(answer).provenance.version


numbers = st.floats() | st.integers(-3, 3) | st.floats(-1e300, 1e300) | st.floats(0, 1)
cells = st.none() | st.booleans() | numbers | st.text(max_size=3)
values = st.recursive(cells, lambda inner: st.lists(inner, max_size=3), max_leaves=5).map(as_value)
rubbish_arrays = st.builds(
    pb.PackedArray,
    type=st.integers(0, 5),
    shape=st.lists(st.sampled_from([0, 1, 2, 2**32 - 1]), max_size=3),
    data=st.sampled_from([0, 4, 8, 16]).flatmap(lambda size: st.binary(min_size=size, max_size=size)),
    dictionary=st.lists(values, max_size=2),
)


@st.composite
def requests(draw, rpc):
    """A sound request with a few of its cells and fields changed, since pure noise never gets past the first check."""
    rows, is_numeric = draw(st.sampled_from([1, 2, 5, 16, 30])), rpc != "DetectLabelNoise"
    features, labels, _ = samples.table(rows)
    probabilities, classes, _ = samples.predictions(rows)
    sources = {"features": features} | ({"predictions": features} if is_numeric else {"probabilities": probabilities})
    source = draw(st.sampled_from(sorted(sources)))
    request = getattr(pb, f"{rpc}Request")()
    for name, array in {"labels": labels if is_numeric else classes, source: sources[source]}.items():
        scale = draw(st.sampled_from([1, 1, 1, 1, 0, 1e-310, 1e-160, 1e160, 1e298]))
        array = (array * scale).astype(object)
        for position, cell in draw(st.dictionaries(st.integers(0, array.size - 1), cells, max_size=2)).items():
            array.flat[position] = cell
        if draw(st.booleans()):
            getattr(request, name).extend(map(as_value, array))
        else:
            request.MergeFrom(type(request)(**{f"packed_{name}": [pack(array)] if name == "features" else pack(array)}))

    whole = st.integers(0, 9) | st.integers(-(2**63), 2**63 - 1)
    others = {
        "seed": whole,
        "top_k": whole,
        "method": st.sampled_from(["auto", "ldnf", "cdf", "reg_enn", "disc_enn", ""]),
        "parameters": st.dictionaries(st.sampled_from(["h", "eta", "c", "alpha"]), numbers, max_size=1),
        "false_discovery_rate": numbers,
        "threshold": numbers,
        "self_test": st.booleans(),
        "is_part": st.booleans(),
        "model": st.sampled_from(["shapes", ""]),
        "images": st.lists(st.binary(max_size=9), max_size=2),
        "groups": st.lists(values, min_size=rows, max_size=rows),
        "classes": st.lists(values, min_size=3, max_size=3),
        "packed_groups": rubbish_arrays | st.just(pack(np.arange(rows) // 2)),
        "packed_features": st.lists(rubbish_arrays, max_size=2),
    }
    for name in draw(st.lists(st.sampled_from([one for one in others if hasattr(request, one)]), max_size=2)):
        request.MergeFrom(type(request)(**{name: draw(others[name])}))
    return request.SerializeToString()


@pytest.mark.parametrize("rpc", RPCS)
@many
@given(st.data())
def test_grpc_answers_or_refuses_any_message(service, rpc, data):
    send(service, rpc, data.draw(requests(rpc)))


@pytest.mark.parametrize("rpc", RPCS)
@many
@given(st.data())
def test_grpc_answers_or_refuses_damaged_bytes(service, rpc, data):
    content = data.draw(requests(rpc))
    cut = data.draw(st.integers(0, len(content)))
    send(service, rpc, content[:cut] + data.draw(st.binary(max_size=4)) + content[cut + 1 :])
