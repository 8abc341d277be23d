"""Upload good and bad files while things are killed, stopped and wiped, and videos replaced and deleted.
Viewers seek in the previews meanwhile, and encoders help.

    python -m tests.chaos --faults 200 --seed 1

The seed fixes the faults, the files and the pauses. Which instruction a fault lands on is up to the machine.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

import click

from tests.chaos.audit import Audit
from tests.chaos.faults import Faults
from tests.chaos.uploader import Uploader, make_files
from tests.support.rig import Rig
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

LONG_RUN = 20  # faults. One that long proves nothing of viewers or encoders unless they got to work.


@click.command(help=__doc__)
@click.option("--faults", "count", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--encoders", default=2, show_default=True, type=click.IntRange(1))
def main(count: int, seed: int, encoders: int) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres, redis = stack.enter_context(closing(Postgres())), stack.enter_context(closing(Redis()))
        site = Site(folder / "site", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        site.redis = redis
        rig = Rig(stack.enter_context(closing(site)))
        rig.slow(8)
        uploader = Uploader(site, make_files(folder), seed)
        audit = Audit(rig, uploader, seed)
        faults = Faults(rig, postgres, audit, seed, encoders)
        uploader.fill_library()
        uploader.start()
        audit.seekers.start()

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
        audit.require(all(each.poll() is None for each in faults.encoders), "an encoder ended by itself")
        outcomes, answers = audit.conclude(), audit.seekers.answers
        made, lost = rig.remote_spans(), site.log.count("A span did not come back")
        audit.require(count < LONG_RUN or (made and audit.seekers.compared), "viewers or encoders were idle")
        if audit.violations:
            click.echo(site.log, err=True)

    for heading, counts in (("Faults", dealt), ("Attempts", outcomes), ("Seeks", answers)):
        click.echo(f"{heading}: " + ", ".join(f"{n} {name}" for name, n in counts.most_common()))
    click.echo(f"Played {audit.plays} times meanwhile. {audit.swaps} sources were swapped.")
    click.echo(audit.seekers.summary())
    click.echo(f"Encoders made {made} spans, and {lost} did not come back.")
    click.echo(f"Longest wait for work to go on: {audit.longest_wait:.1f} s")
    click.echo(f"{count} faults, {len(uploader.sources)} uploads, {len(audit.violations)} violations")
    for violation in audit.violations:
        click.echo(f"- {violation}")
    sys.exit(bool(audit.violations))


if __name__ == "__main__":
    main()
