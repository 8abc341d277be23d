"""Real PostgreSQL and Redis servers on ports of their own, which a test may stop and start."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing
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


def postgres_bin():
    folders = [str(folder) for pattern in POSTGRES_FOLDERS for folder in sorted(Path("/").glob(pattern))]
    return Path(shutil.which("initdb", path=os.pathsep.join([*folders, os.environ["PATH"]]))).resolve().parent


class Postgres:
    def __init__(self):
        self.port = free_port()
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
        options = ["-D.", f"-p{self.port}", "-h127.0.0.1", "-k", "", "-F", "--autovacuum=off"]
        self.process = subprocess.Popen([postgres_bin() / "postgres", *options], **self.run_as)
        is_ready = [postgres_bin() / "pg_isready", "-q", "-h127.0.0.1", f"-p{self.port}", "-Uonereel"]
        wait_for(lambda: subprocess.run(is_ready).returncode == 0, what="PostgreSQL")

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        """The URL of an empty database."""
        server, name = f"postgresql://onereel@127.0.0.1:{self.port}", f"test_{uuid4().hex}"
        with closing(psycopg2.connect(f"{server}/postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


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
