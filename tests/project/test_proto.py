import subprocess

from tests.support.programs import ROOT, program


def test_buf_finds_nothing_to_mend():
    run = subprocess.run([program("buf"), "lint"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_generated_code_is_current(tmp_path):
    subprocess.run(["make", "--old-file=setup", "proto", f"PROTO_OUT={tmp_path}"], cwd=ROOT, check=True)
    generated = sorted(tmp_path.rglob("*.py*"))
    assert len(generated) == 3
    for path in generated:
        assert path.read_text() == (ROOT / "client" / path.relative_to(tmp_path)).read_text(), "run `make proto`"
