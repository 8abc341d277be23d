import os

import pytest

from media.ffmpeg import machine
from media.ffmpeg.threads import LARGEST_LADDER, span_slots

GB = 10**9
V1 = "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n"
CFS = {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, (24, 64 * GB)),
        ("0::/\n", {"cpu.max": "150000 100000", "memory.max": f"{2 * GB}"}, (2, 2 * GB)),
        ("0::/a/b\n", {"a/cpu.max": "400000 100000", "a/b/cpu.max": "800000 100000"}, (4, 64 * GB)),
        (V1, CFS | {"memory/docker/a/memory.limit_in_bytes": f"{GB}"}, (3, GB)),
        (V1, CFS | {"cpu/cpu.cfs_quota_us": "-1"}, (24, 64 * GB)),
    ],
)
def test_cores_and_memory_are_the_least_that_affinity_and_any_cgroup_allow(
    tmp_path, monkeypatch, own, files, expected
):
    monkeypatch.undo()
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(24), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64 * 10**6, "SC_PAGE_SIZE": 1000}.get)
    assert (machine.cores(), machine.memory()) == expected


@pytest.mark.parametrize(
    ("cores", "memory", "slots"), [(1, 64, 1), (2, 1, 1), (2, 64, 1), (16, 4, 2), (16, 64, 9)]
)
def test_as_many_spans_run_as_cores_and_memory_allow(cores, memory, slots):
    assert span_slots(LARGEST_LADDER, cores, memory * GB) == slots
    assert span_slots(LARGEST_LADDER // 3, cores, 64 * GB) == cores
