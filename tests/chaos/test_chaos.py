import os
import subprocess
import sys


def test_the_chaos_run_deals_a_fault_and_audits_the_site(static_ffmpeg):
    """Only that the script works. A run that is long enough to find something is made by hand."""
    command = [sys.executable, "-m", "tests.chaos", "--faults", "1", "--seed", "1", "--encoders", "1"]
    env = os.environ | {"PATH": static_ffmpeg}
    result = subprocess.run(command, capture_output=True, text=True, env=env)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "1 faults" in result.stdout
