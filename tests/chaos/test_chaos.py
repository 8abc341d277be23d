import os
import subprocess
import sys


def test_a_short_chaos_run_finds_no_violation(static_ffmpeg):
    command = [sys.executable, "-m", "tests.chaos", "--faults", "12", "--seed", "3"]
    env = os.environ | {"PATH": static_ffmpeg}
    result = subprocess.run(command, capture_output=True, text=True, env=env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "12 faults" in result.stdout
