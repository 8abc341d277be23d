"""How to run one of Onereel's commands on this server. Strangers may read it, so it holds no whole path."""

import shutil
import sys
from pathlib import Path

OWN_ENVIRONMENT = Path(__file__).resolve().parents[1] / ".venv"  # As `scripts/setup` makes it.


def how_to_run(command: str) -> str:
    """Words to follow "run", with the command in backticks."""
    if shutil.which("onereel"):
        return f"`onereel {command}` on the server"
    if Path(sys.prefix).resolve() == OWN_ENVIRONMENT.resolve():
        return f"`.venv/bin/onereel {command}` in Onereel’s folder on the server"
    return f"`onereel {command}` on the server, with Onereel’s virtual environment active"
