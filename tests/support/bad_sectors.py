"""A failing disk, as FFmpeg and ffprobe meet it."""

import subprocess
import sys
from pathlib import Path

import pytest


class BadSectors:
    def __init__(self, folder):
        if sys.platform != "linux":
            pytest.skip("It needs LD_PRELOAD.")
        self._fault, library = folder / "fault", folder / "bad_sectors.so"
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_suffix(".c")], check=True
        )
        self.env = {"LD_PRELOAD": str(library), "BAD_SECTORS": str(self._fault)}

    def spoil(self, path, start=0.5, length=None, program="ff", passes=False):
        """From a share of the way through any file of this one's size, for programs that start from now on.

        A fault that `passes` is met by one process, and gone for the next.
        """
        size = path.stat().st_size
        first = int(start * size)
        self._fault.write_text(f"{program} {size} {first} {first + (length or size)} {int(passes)}")

    @property
    def is_spoilt(self):
        return self._fault.exists()

    def mend(self):
        self._fault.unlink(missing_ok=True)
