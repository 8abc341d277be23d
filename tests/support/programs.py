"""Quicker starts for FFmpeg, which the suite launches thousands of times on clips that take no time.

A distribution's build links some 200 libraries, and takes four times as long to start as the static one
that the tests pin. So that one makes the clips and serves the sites, unless FFmpeg's behaviour is the point.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections import Counter

from imageio_ffmpeg import get_ffmpeg_exe

LAUNCHER = '#!/bin/sh\nLD_PRELOAD="$LD_PRELOAD {libraries}" exec {program} "$@"\n'


def path_with_static_ffmpeg(folder) -> str:
    """A value for PATH. There is no static ffprobe, so that stays the installed one."""
    (folder / "ffmpeg").symlink_to(get_ffmpeg_exe())
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def path_with_quick_launchers(folder) -> str:
    """A value for PATH, on which the installed programs load their own libraries in a better order.

    glibc looks for each of 40,000 symbols in one library after another. To have those that define the
    most come first takes a quarter off each launch. Other systems name no libraries here, and gain nothing.
    """
    for name in ("ffmpeg", "ffprobe"):
        program, env = shutil.which(name), os.environ | {"LD_DEBUG": "bindings"}
        bindings = subprocess.run([program, "-version"], env=env, capture_output=True, text=True).stderr
        uses = Counter(re.findall(r" to (/\S+/lib\S+\.so\S*) \[", bindings))
        libraries = " ".join(library for library, _ in uses.most_common())
        (folder / name).write_text(LAUNCHER.format(libraries=libraries, program=shlex.quote(program)))
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"
