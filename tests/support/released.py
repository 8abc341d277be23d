"""The code of an earlier release, for tests of upgrades on data that it really wrote."""

import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.s3 import unavailable

RELEASE = "9cc4f0a"


@cache
def _unpacked():
    """Kept with the libraries, so that it is compiled once and not for each test."""
    code = Path(sys.prefix, "releases", RELEASE)
    if not code.exists():
        tar = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True)
        if tar.returncode:
            unavailable(f"This is not a clone whose history has {RELEASE}.")
        code.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=code.parent) as folder:
            (whole := Path(folder, RELEASE)).mkdir()
            subprocess.run(["tar", "-xf", "-"], input=tar.stdout, cwd=whole, check=True)
            with suppress(OSError):  # Another worker was quicker.
                whole.rename(code)
    assert (code / "app.py").exists()  # Or today's code would stand in for it, unnoticed.
    return code


@contextmanager
def released(site):
    """Inside, the site's commands run the released code. Leaving stops them, and today's code takes over.

    A `Rig` migrates the database with today's code, so make one only afterwards.
    """
    site.env["PYTHONPATH"] = _unpacked()  # It comes before the installed checkout.
    warnings = site.env.pop("PYTHONWARNINGS")  # What it does can no longer be mended.
    try:
        yield site
    finally:
        del site.env["PYTHONPATH"]
        site.env["PYTHONWARNINGS"] = warnings
        site.stop()
