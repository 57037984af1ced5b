from labelsieve.cache import ENCODING, PREDICTING, Computation


def test_a_key_follows_the_codes_logic_and_not_its_words(tmp_path):
    def key_for(source):
        (tmp_path / "step.py").write_text(source)
        return Computation(("*.py",), ("numpy",), tmp_path).key("rows")

    first = key_for('def double(x):\n    """Twice."""\n    return 2 * x\n')
    assert key_for('"""A step."""\n\ndef double(x):  # why\n    return (2*x)\n') == first
    assert key_for("def double(x):\n    return 3 * x\n") != first


def test_every_pattern_finds_its_files():
    for computation in (ENCODING, PREDICTING):
        assert all(any(computation.folder.glob(pattern)) for pattern in computation.patterns)
