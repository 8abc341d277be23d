"""Faults that no real part can be made to have on cue. A test turns one on with a file in its rig's `bin`."""

import os
import shutil
from pathlib import Path

from huey import Huey

CUES = Path(os.environ["ONEREEL_DATA_DIR"]).with_name("bin")
real_enqueue, real_flush, real_disk_usage = Huey.enqueue, Huey.flush, shutil.disk_usage


def enqueue(huey, task):
    """Runs the cue's code, once."""
    if (cue := CUES / f"before-{task.name}").exists():
        code = cue.read_text()
        cue.unlink()
        exec(code, {"redis": huey.storage.conn})
    return real_enqueue(huey, task)


def flush(huey):
    if (CUES / "flush-fails").exists():
        raise ValueError("The injected fault")
    real_flush(huey)


def disk_usage(path):
    usage = real_disk_usage(path)
    return usage._replace(free=10**6) if (CUES / "disk-is-full").exists() else usage


Huey.enqueue, Huey.flush, shutil.disk_usage = enqueue, flush, disk_usage
