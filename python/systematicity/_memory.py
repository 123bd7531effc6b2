"""The memory that this process can still take: the machine's, within any limit set on it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CGROUP_LIST, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
#: By controller, in cgroups 2 and 1: the limit, the use, and the part of it that is only a cache.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def free_memory() -> int:
    import psutil

    available = int(psutil.virtual_memory().available)
    return max(0, min([available, *_left_by_ulimit(), *_left_by_cgroups()]))


def _left_by_ulimit() -> Iterator[int]:
    import psutil

    process = psutil.Process()
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for kind, taken in {psutil.RLIMIT_AS: used.vms, psutil.RLIMIT_DATA: used.data}.items():
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken


def _left_by_cgroups() -> Iterator[int]:
    """Containers and cluster jobs are limited so. Any group above this process's may be."""
    lines = []
    with suppress(OSError):
        lines = CGROUP_LIST.read_text().splitlines()
    for _, controller, group in (line.split(":", 2) for line in lines):
        if controller not in _CGROUP_FILES:
            continue
        limit, use, cache = _CGROUP_FILES[controller]
        own = Path(group.lstrip("/"))
        for folder in (CGROUP_ROOT / controller / part for part in (own, *own.parents)):
            # A group with no limit has "max" there, or no such file.
            with suppress(OSError, ValueError):
                left = int((folder / limit).read_text()) - int((folder / use).read_text())
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield left + int(counts.get(cache, 0))
