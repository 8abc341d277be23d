"""The code of an earlier release, for tests of upgrades on data that it really wrote."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.s3 import unavailable

RELEASE = "9cc4f0a"


@contextmanager
def released(site):
    """Inside, the site's commands run the released code. Leaving stops them, and today's code takes over.

    A `Rig` migrates the database with today's code, so make one only afterwards.
    """
    code = site.folder / "released"
    if not code.exists():
        tar = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True)
        if tar.returncode:
            unavailable(f"This is not a clone whose history has {RELEASE}.")
        code.mkdir()
        subprocess.run(["tar", "-xf", "-"], input=tar.stdout, cwd=code, check=True)
    site.env["PYTHONPATH"] = code  # It comes before the installed checkout.
    site.is_released = True
    try:
        yield site
    finally:
        del site.env["PYTHONPATH"]
        site.is_released = False
        site.stop()
