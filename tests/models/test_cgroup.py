import math

import pytest

from labelsieve import cgroup

V2 = {"a/memory.max": "900", "a/b/memory.max": "max", "a/cpu.max": "max 100", "a/b/cpu.max": "150 100"}
V1 = {"memory/a/b/memory.limit_in_bytes": "900", "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}
V1 |= {"cpu/a/cpu.cfs_quota_us": "150", "cpu/a/cpu.cfs_period_us": "100"}


@pytest.mark.parametrize(
    ("memberships", "files", "limits"),
    [
        ("0::/a/b", V2, (900, 1.5)),
        ("0::/other", V2, (math.inf, math.inf)),
        ("0::/", {"memory.max": "900", "cpu.max": "150 100"}, (900, 1.5)),
        ("5:memory:/a/b\n3:cpu,cpuacct:/a/b\n0::/", V1, (900, 1.5)),
    ],
)
def test_the_limits_are_the_tightest_from_the_processs_group_upwards(memberships, files, limits, tmp_path, monkeypatch):
    for name, text in (files | {"memberships": memberships}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cgroup, "_MOUNT", tmp_path)
    monkeypatch.setattr(cgroup, "_MEMBERSHIPS", tmp_path / "memberships")
    assert (cgroup.memory_limit(), cgroup.cpu_limit()) == limits
