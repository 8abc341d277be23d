"""Real files, from the folder that ONEREEL_TEST_SAMPLES names. A MANIFEST.tsv there says what to expect."""

import csv
import os
import re
from pathlib import Path

import pytest

from media.captions.embedded import extract_captions
from media.errors import UnusableMedia
from media.plan.spans import can_seek
from media.planning import make_plan
from media.thumbnails.poster import make_poster
from tests.support.streams import Stream

FOLDER = os.environ.get("ONEREEL_TEST_SAMPLES")
SAMPLES = (
    sorted(path for path in Path(FOLDER).iterdir() if path.suffix not in (".tsv", ".md")) if FOLDER else []
)


def expectations(sample):
    manifest = sample.with_name("MANIFEST.tsv")
    rows = csv.DictReader(manifest.read_text().splitlines() if manifest.exists() else [], delimiter="\t")
    return next((row for row in rows if row["file"] == sample.name), {})


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_sample_comes_out_as_its_manifest_says(sample, tmp_path):
    expected = expectations(sample)
    if "refusal" in expected.get("trait", ""):
        with pytest.raises(UnusableMedia, match="codec"):
            make_plan(sample, (144,))
        return
    plan = make_plan(sample, (2160, 144))
    if expected:
        assert plan.duration == pytest.approx(float(expected["duration_s"]), abs=0.2)
        assert bool(plan.audio) == (expected["has_audio"] == "yes")
        if width := int(expected["display_width"]):
            assert plan.width / plan.height == pytest.approx(
                width / int(expected["display_height"]), rel=0.01
            )

    # One rung is made, to keep the suite quick: the copy of a long video, or else the smallest.
    kept = plan.rungs[0] if plan.rungs[0].passthrough and plan.duration > 60 else plan.rungs[-1]
    others = [rung.name for rung in plan.rungs if rung != kept]
    stream = Stream(plan.without(others), tmp_path, [])
    if kept.passthrough:  # As if the others were done. With none, the copy would be decoded to check it.
        stream.plan = plan
        stream.make(sample, [kept.name], 0, plan.segment_count)
        stream.plan = stream.first_plan
    elif (last := plan.segment_count - 1) and can_seek(plan, [kept.name]):  # As for a viewer who seeks.
        stream.make(sample, [kept.name], last, last + 1)
    plan = stream.finish(sample).plan
    assert not expected or not [warning for warning in plan.warnings if "damaged" in warning]
    header, packets = stream.probe(kept.name)
    assert re.search(rf" yuv420p\(.*\), {kept.width}x{kept.height}\b", header)
    frame = plan.seconds(kept.step)
    assert packets[0][0] == 0
    assert len(packets) * frame == pytest.approx(plan.duration, abs=frame)
    if not kept.passthrough:
        assert len(stream.numbers()) == len(packets)
    for track in plan.audio:
        assert len(stream.samples(track.name)) / 8000 == pytest.approx(plan.duration, abs=0.05)
    make_poster(plan, stream.fetch, tmp_path)
    assert all(caption.vtt.startswith("WEBVTT") for caption in extract_captions(plan, sample, tmp_path)[0])
