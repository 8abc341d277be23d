"""Upload good and bad files while things are killed, stopped and wiped, then check that the queue held.

    python -m tests.chaos --faults 200 --seed 1

The seed fixes the faults, the files and the pauses. Which instruction a fault lands on is up to the machine.
"""

import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click
import httpx
import psycopg2

from tests.chaos.audit import Audit
from tests.chaos.faults import Faults
from tests.support.clips import make_clip
from tests.support.rig import Rig
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

BACKLOG = 3
TUS = {"Tus-Resumable": "1.0.0", "Content-Type": "application/offset+octet-stream"}


class Uploader(threading.Thread):
    """Keeps a few videos waiting. Like a real client, it resumes an upload until the server has it all."""

    def __init__(self, site: Site, files: dict[Path, int], seed: int) -> None:
        super().__init__(daemon=True)
        self.site, self.files, self.random = site, files, random.Random(seed)
        self.frames: dict[str, int] = {}  # What each accepted upload must come out with; 0 for a bad file.
        self.enough = threading.Event()

    def run(self) -> None:
        while not self.enough.wait(0.2):
            with suppress(httpx.HTTPError, psycopg2.OperationalError):
                if len(self.site.sql("SELECT 1 FROM videos WHERE processing_status = 'queued'")) < BACKLOG:
                    self.upload(self.random.choice(list(self.files)))

    def upload(self, path: Path) -> None:
        api, data = self.site.api, path.read_bytes()
        created = api.post("/uploads", headers=TUS | {"Upload-Length": str(len(data))}).raise_for_status()
        url = created.headers["Location"]
        self.frames[url.rpartition("/")[2]] = self.files[path]
        while True:
            try:
                offset = int(api.head(url, headers=TUS).raise_for_status().headers["Upload-Offset"])
                if offset == len(data):
                    return
                api.patch(url, headers=TUS | {"Upload-Offset": str(offset)}, content=data[offset:][:50_000])
            except httpx.HTTPError:
                time.sleep(0.2)


def make_files(folder: Path) -> dict[Path, int]:
    (folder / "noise").write_bytes(random.Random(0).randbytes(20_000))
    (folder / "text").write_text("Not a video.\n")
    return {
        make_clip(folder / "short", seconds=2, rate=10): 20,
        make_clip(folder / "long", seconds=30, rate=10): 300,
        make_clip(folder / "silent", seconds=40, rate=10, audio=False): 400,
        make_clip(folder / "copied", seconds=20, rate=10, copyable=True): 200,
        folder / "noise": 0,
        folder / "text": 0,
    }


@click.command(help=__doc__)
@click.option("--faults", "count", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(count: int, seed: int) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = stack.enter_context(closing(Postgres())), stack.enter_context(closing(Redis()))
        site = Site(folder / "site", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        site.redis = redis
        rig = Rig(stack.enter_context(closing(site)))
        rig.slow(8)
        audit, faults = Audit(rig), Faults(rig, postgres, seed)
        uploader = Uploader(site, make_files(folder), seed)
        site.api.get("/healthz")
        uploader.start()

        dealt: Counter[str] = Counter()
        dice = random.Random(seed)
        for number in range(1, count + 1):
            if dice.random() < 0.8:  # The rest land while the last fault is still being mended.
                audit.await_work()
            time.sleep(dice.uniform(0, 1.5))
            dealt[name := faults.deal()] += 1
            click.echo(f"{number:4} {name}", err=True)

        audit.await_work()
        uploader.enough.set()
        uploader.join(60)
        rig.full_speed()
        outcomes = audit.conclude(uploader.frames)
        if audit.violations:
            click.echo(site.log, err=True)

    for heading, counts in (("Faults", dealt), ("Attempts", outcomes)):
        click.echo(f"{heading}: " + ", ".join(f"{n} {name}" for name, n in counts.most_common()))
    click.echo(f"Longest wait for work to go on: {audit.longest_wait:.1f} s")
    click.echo(f"{count} faults, {len(uploader.frames)} uploads, {len(audit.violations)} violations")
    for violation in audit.violations:
        click.echo(f"- {violation}")
    sys.exit(bool(audit.violations))


if __name__ == "__main__":
    main()
