"""Real PostgreSQL and Redis servers on ports of their own, which a test may stop and start."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psycopg2
import redis

from tests.support.waiting import free_port, is_listening, wait_for

# Debian and Homebrew keep the server's programs off the PATH.
POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
# Nothing has to outlast a power cut or reach a replica.
POSTGRES_SETTINGS = (
    "--fsync=off",
    "--full_page_writes=off",
    "--wal_init_zero=off",
    "--wal_level=minimal",
    "--max_wal_senders=0",
    "--autovacuum=off",
)


def postgres_bin():
    folders = [str(folder) for pattern in POSTGRES_FOLDERS for folder in sorted(Path("/").glob(pattern))]
    return Path(shutil.which("initdb", path=os.pathsep.join([*folders, os.environ["PATH"]]))).resolve().parent


@contextmanager
def stopped(server):
    """Other tests share it, so it comes back whatever happens."""
    server.stop()
    try:
        yield
    finally:
        server.start()


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.url = f"postgresql://onereel@127.0.0.1:{self.port}"
        self.folder = tempfile.mkdtemp(prefix="onereel-postgres-")
        self.run_as = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.run_as["user"] = "nobody"
        initdb = [
            postgres_bin() / "initdb",
            "-D.",
            "-Uonereel",
            "-Atrust",
            "-EUTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(initdb, check=True, **self.run_as)
        self.start()

    def start(self):
        options = ["-D.", f"-p{self.port}", "-h127.0.0.1", "-k", "", *POSTGRES_SETTINGS]
        self.process = subprocess.Popen([postgres_bin() / "postgres", *options], **self.run_as)
        wait_for(self._is_ready, what="PostgreSQL")

    def _is_ready(self):
        with suppress(psycopg2.OperationalError):
            self._execute("SELECT 1")
            return True
        return False

    def _execute(self, statement):
        with closing(psycopg2.connect(f"{self.url}/postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)
            self.version = connection.server_version

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self, template="template1"):
        """The URL of an empty database, or of a copy of the one that a URL names."""
        name = f"test_{uuid4().hex}"
        strategy = "STRATEGY FILE_COPY" if self.version >= 150000 else ""  # Quicker than the later default.
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template.rpartition('/')[2]} {strategy}")
        return f"{self.url}/{name}"


class Redis:
    """Keeps nothing when it stops."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url, decode_responses=True)
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port), what="Redis")

    def stop(self):
        self.client.close()
        self.process.kill()
        self.process.wait()

    close = stop
