"""The cores and the memory that this process may use. A container sees far more than it is allowed."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def cores() -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = (*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
    return min([visible, *(math.ceil(quota / period) for quota, period in quotas)])


def memory() -> int:
    """In bytes."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = (*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes"))
    return min([installed, *(limit for (limit,) in limits)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files of our cgroup and each above it. Version 2's controller has no name."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else ():
        _, controllers, own = line.split(":", 2)
        if controller in controllers.split(","):
            for group in (Path(own), *Path(own).parents):
                folder = CGROUPS / controller / group.relative_to("/")
                with suppress(OSError):
                    words = " ".join((folder / file).read_text() for file in files).split()
                    if all(map(str.isdigit, words)):  # No limit is "max" or -1.
                        yield list(map(int, words))
