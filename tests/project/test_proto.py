import subprocess

import pytest

from labelsieve.api.declaration import declared
from labelsieve.api.requests import REQUESTS
from labelsieve_client.v1 import labelsieve_pb2 as pb
from tests.support.programs import ROOT, program


def test_buf_finds_nothing_to_mend():
    run = subprocess.run([program("buf"), "lint"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_generated_code_is_current(tmp_path):
    subprocess.run(["make", "--old-file=setup", "proto", f"PROTO_OUT={tmp_path}"], cwd=ROOT, check=True)
    generated = sorted(tmp_path.rglob("*.py*"))
    assert len(generated) == 3 + len(list((ROOT / "models/labelsieve/api").glob("*.py")))
    for path in generated:
        assert path.read_text() == (ROOT / "client" / path.relative_to(tmp_path)).read_text(), "run `make proto`"


@pytest.mark.parametrize("kind", REQUESTS)
def test_the_proto_has_the_declared_fields_and_no_others(kind):
    def in_proto(suffix):
        return {name.removeprefix("packed_") for name in getattr(pb, kind.rpc + suffix).DESCRIPTOR.fields_by_name}

    assert in_proto("Request") - {"is_part", "white_levels"} == {field.name for field in declared(kind)}
    assert in_proto("Response") - {"embeddings", "white_levels", "suggested_tags"} == {
        field.name for field in declared(kind.result_type)
    }
