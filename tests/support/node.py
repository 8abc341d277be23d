"""The Node programs in tests/clients."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.s3 import unavailable
from tests.support.waiting import free_port, is_listening, wait_for

CLIENTS = Path(__file__).parents[1] / "clients"


def node(script, *arguments):
    if not (shutil.which("node") and (CLIENTS / "node_modules").is_dir()):
        unavailable("These tests need Node, and `npm ci` in tests/clients.")
    return ["node", CLIENTS / script, *map(str, arguments)]


@contextmanager
def https_proxy(site, cap):
    """Gives the proxy's address, and the file with which to trust it."""
    port, pem = free_port(), site.folder / "proxy.pem"
    command = node("proxy.js", port, site.port, cap, pem)
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    pem.write_bytes(subprocess.check_output([*certify.split(), "-keyout", "-"], stderr=subprocess.DEVNULL))
    with subprocess.Popen(command) as process:
        try:
            wait_for(lambda: is_listening(port), what="the proxy")
            yield f"https://127.0.0.1:{port}", pem
        finally:
            process.kill()
