"""An installation of Onereel, run as real processes and driven from outside."""

import base64
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing, suppress
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

import httpx
import psycopg2
from click.testing import CliRunner

from cli.main import onereel
from models.database import db
from runtime.services import services
from tests.support.rows import insert
from tests.support.waiting import free_port, is_listening, wait_for

ONEREEL = Path(sys.executable).with_name("onereel")
PASSWORD = "correct horse battery"
INHERITED = ("PATH", "HOME", "TMPDIR", "LANG")
ENDED = ("completed", "failed")


class Site:
    def __init__(self, folder, **env):
        """Keywords are environment variables. `env` may also be changed between starts."""
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.data.mkdir(parents=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self._connections = {}
        self._clients = []
        self.env = {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            "PORT": self.port,
            "ONEREEL_DATA_DIR": self.data,
            "ONEREEL_ADMIN_PASSWORD": PASSWORD,
            "AWS_EC2_METADATA_DISABLED": "true",
            "PYTHONWARNINGS": "error::DeprecationWarning",
            **env,
        }

    def environ(self, **env):
        return {name: str(value) for name, value in (self.env | env).items()}

    def cli(self, *args, check=True, input=None, **env):
        """Run an `onereel` command to its end."""
        options = {"env": self.environ(**env), "cwd": self.folder, "input": input, "timeout": 120}
        result = subprocess.run([ONEREEL, *map(str, args)], capture_output=True, text=True, **options)
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def invoke(self, *args, check=True, input=None, **env):
        """The same inside this process, which has its imports done. pytest takes what the command logs."""
        assert not self.env.keys() & {"PYTHONPATH", "S3_BUCKET"}, "These need a process of their own."
        services.cache_clear()
        try:
            with patch.dict(os.environ, self.environ(**env), clear=True), chdir(self.folder):
                result = CliRunner().invoke(onereel, list(map(str, args)), input, catch_exceptions=False)
        finally:
            services.cache_clear()
            if db.obj:
                db.close_all()
        assert not (check and result.exit_code), result.output
        return subprocess.CompletedProcess(args, result.exit_code, result.stdout, result.stderr)

    def start(self, command, ulimit=None, **env):
        """Start `web`, `worker`, `encoder` or `run`. All that it prints goes to `log`."""
        shell = ["sh", "-c", f'ulimit {ulimit} && exec "$@"', "sh"] if ulimit else []
        with (self.folder / "log").open("ab") as log:
            options = {"env": self.environ(**env), "cwd": self.folder, "stdout": log, "stderr": log}
            self.processes.append(process := subprocess.Popen([*shell, ONEREEL, command], **options))
        if command in ("web", "run"):
            wait_for(lambda: is_listening(int(options["env"]["PORT"])) or process.poll() is not None)
            assert process.poll() is None, self.log
        return process

    def stop(self):
        """End every process. The site may be started again."""
        for process in self.processes:
            process.send_signal(signal.SIGCONT)
            process.terminate()
        for process in self.processes:
            process.wait(30)

    def close(self):
        self.stop()
        for each in (*self._connections.values(), *self._clients):
            each.close()

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace") if self.processes else ""

    @cached_property
    def token(self):
        """Where the database exists, without the second that the command takes."""
        with suppress(sqlite3.Error, psycopg2.Error):
            if self.processes:
                token = f"onereel_{uuid4().hex}"
                row = (str(uuid4()), sha256(token.encode()).hexdigest(), datetime.now(UTC).isoformat(" "))
                self.sql(
                    "INSERT INTO tokens (id, name, digest, created_at) VALUES (%s, 'Tests', %s, %s)", *row
                )
                return token
        return self.cli("token").stdout.strip()

    @cached_property
    def api(self):
        """An HTTP client that carries a token."""
        return self.client(headers={"Authorization": f"Bearer {self.token}"})

    def client(self, **options):
        """An HTTP client with no credentials, which closes with the site."""
        # To verify, it would first load every authority's certificate.
        client = httpx.Client(base_url=self.url, timeout=30, verify=False, trust_env=False, **options)
        self._clients.append(client)
        return client

    def sql(self, statement, *values):
        """Plain SQL, with %s for each value."""
        if url := self.env.get("DATABASE_URL"):
            cursor = self._postgres(url).cursor()
            cursor.execute(statement, values)
            return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.data / "onereel.db", timeout=10)) as connection, connection:
            return connection.execute(statement.replace("%s", "?"), values).fetchall()

    def _postgres(self, url):
        """A connection that is kept while it works, since each new one costs the server a process."""
        with suppress(KeyError, psycopg2.Error):
            self._connections[url].cursor().execute("SELECT 1")
            return self._connections[url]
        connection = self._connections[url] = psycopg2.connect(url)
        connection.autocommit = True
        return connection

    def upload(self, path, port=None, **metadata):
        """Upload a file through tus, and return its video's ID."""
        pairs = {"filename": Path(path).name, **metadata}.items()
        headers = {
            "Tus-Resumable": "1.0.0",
            "Upload-Length": str(Path(path).stat().st_size),
            "Upload-Metadata": ",".join(
                f"{key} {base64.b64encode(text.encode()).decode()}" for key, text in pairs
            ),
            "Content-Type": "application/offset+octet-stream",
        }
        url = f"http://127.0.0.1:{port or self.port}/uploads"
        response = self.api.post(url, headers=headers, content=Path(path).read_bytes())
        assert response.status_code == 201, response.text
        return response.headers["Location"].rpartition("/")[2]

    def insert(self, path, **columns):
        """Queue a file without the web app, in local storage, and return its video's ID."""
        row = {"id": str(uuid4()), "title": Path(path).stem, "size": Path(path).stat().st_size, **columns}
        self.stored(row["id"]).mkdir(parents=True)
        shutil.copy(path, self.stored(row["id"]) / "original")
        insert(self, "videos", **row)
        return row["id"]

    def stored(self, video_id):
        """A video's folder in local storage."""
        return self.data / "storage" / "videos" / video_id

    def status(self, video_id):
        return self.api.get(f"/api/videos/{video_id}/status").raise_for_status().json()

    def finished(self, video_id, timeout=120):
        """The video's status, once it has completed or failed."""

        def ended():
            # The row first, since asking the API costs several times as much.
            under_way = "SELECT 1 FROM videos WHERE id = %s AND processing_status NOT IN (%s, %s)"
            if self.sql(under_way, video_id, *ENDED):
                return None
            status = self.status(video_id)
            return status["status"] in ENDED and status

        return wait_for(ended, timeout, f"{video_id} to finish")
