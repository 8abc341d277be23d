"""Make each of some real files in order and backwards, a short segment at a time, and compare the two.

python -m tests.joins FILE...
"""

import sys
import tempfile
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace

from media.errors import UnusableMedia
from media.plan.spans import can_seek
from media.planning import make_plan
from tests.support.joins import in_order_and_backwards, sound_difference

PIECES = 4
NOISE = 2.5  # levels, by which two encodes of one frame may differ
AUDIBLE = -15  # dB. Two encodes of noise differ by less, and a slip of a few samples by more.


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(files):
    faults = 0
    for file in files:
        try:
            plan = make_plan(file, (144,))
        except UnusableMedia as error:
            click.echo(f"{file.name}: {error}")
            continue
        if not plan.rungs[0].passthrough:
            cuts = (2 * (plan.frames * piece // PIECES // 2) for piece in range(PIECES))
            plan = replace(
                plan, boundaries=tuple(sorted({*cuts, *(each.frame for each in plan.periods), plan.frames}))
            )
        with tempfile.TemporaryDirectory() as folder:
            streams = in_order_and_backwards(plan, file, Path(folder))
            slipped = slipped_frames(*streams)
            sounds = [sound_difference(*streams, track.name) for track in plan.audio]
        faults += (is_faulty := bool(slipped) or max(sounds, default=AUDIBLE) > AUDIBLE)
        in_order = [each.name for each in plan.renditions if not can_seek(plan, (each.name,))]
        levels = ", ".join(f"{level:.0f} dB" for level in sounds) or "none"
        click.echo(
            f"{'FAULT ' * is_faulty}{file.name}: {plan.segment_count} spans, {slipped} frames slipped, "
            f"sound's difference {levels}{f', in order: {in_order}' if in_order else ''}"
        )
    sys.exit(bool(faults))


def slipped_frames(in_order, backwards):
    """Those that are far more like a neighbour of their twin than like the twin."""
    one, other = (stream.pixels()[:, ::2, ::2, 1].astype(np.int16) for stream in (in_order, backwards))
    assert one.shape == other.shape
    own, before, after = (np.abs(np.roll(one, shift, 0) - other).mean(axis=(1, 2)) for shift in (0, 1, -1))
    return int(np.sum((np.minimum(before, after) < own / 1.5) & (own > NOISE)))


if __name__ == "__main__":
    main()
