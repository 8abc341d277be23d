"""Streams whose segments are well formed and whose samples are noise, and their downloads."""

import random
from io import BytesIO
from itertools import accumulate
from secrets import token_hex

import msgspec

from media.package import fmp4
from media.package.fmp4 import Sample
from media.package.mp4 import Extent, Mp4, Track
from media.package.sample_index import SAMPLE_INDEX, read_index, write_index
from media.package.segments import INIT, Segment
from media.package.variants import expected, measure
from media.plan import AAC_FRAME, AudioRendition, Plan, Rung, SourceVideo
from tests.support.library import PLAN, add_video, complete, store
from tests.support.rows import insert


def plan_of(lengths, rate=(30, 1), step=1, languages=()):
    audio = tuple(AudioRendition(f"audio{n}", n, "Secret", each, 44100) for n, each in enumerate(languages))
    boundaries = tuple(accumulate(lengths, initial=0))
    return Plan("mov", SourceVideo(0, 64, 36), rate, boundaries, (), (Rung("36p", 64, 36, step),), audio)


def made_up(plan, seed=0, largest=9):
    """A stream's files by name, and each rendition's samples."""
    chance, files, samples = random.Random(seed), {}, {}
    for each in plan.renditions:
        files[f"{each.name}/{INIT}"], samples[each.name] = fmp4.init_segment(plan, each, b"\1\2\3\4"), []
        ticks = fmp4.video_clock(plan)[1] if each.kind == "video" else 0
        for number in range(plan.segment_count):
            own = [
                Sample(
                    chance.randbytes(chance.randint(1, largest)),
                    ticks * chance.choice([1, 1, 2]) or AAC_FRAME,
                    ticks * chance.choice([0, 0, 3]),
                    not ticks or chance.random() < 0.3,
                )
                for _ in range(plan.first_packet(each, number), plan.first_packet(each, number + 1))
            ]
            files[f"{each.name}/{number}.m4s"] = b"".join(fmp4.media_segment(number, 0, own))
            samples[each.name] += own
    return files, samples


def heads_of(plan, rendition, files):
    numbers = range(plan.segment_count)
    return [files[f"{rendition.name}/{n}.m4s"][: fmp4.head_size(plan, rendition, n)] for n in numbers]


def lay_out(plan, files, renditions=None):
    """It adds the indexes to the files."""
    tracks = []
    for each in renditions or plan.renditions:
        write_index(file := BytesIO(), plan, each, files[f"{each.name}/{INIT}"], heads_of(plan, each, files))
        data = files[f"{each.name}/{SAMPLE_INDEX}"] = file.getvalue()
        tracks.append(Track(expected(plan, each, ""), read_index(BytesIO(data).read, len(data))))
    return Mp4(tracks)


def joined(parts, files):
    return b"".join(
        files[each.name][each.span.start : each.span.stop] if isinstance(each, Extent) else each
        for each in parts
    )


def publish_made_up(site, video_id, plan=PLAN, seed=0, largest=200):
    """As a release without sample indexes left it. Gives its ID, and what each size's download must be."""
    stream_id, (files, _) = token_hex(8), made_up(plan, seed, largest)
    for name, data in files.items():
        store(site, video_id, f"{stream_id}/{name}", data)
    segments = [
        Segment(each.name, n, plan.segment_seconds(each, n), len(files[f"{each.name}/{n}.m4s"]), "")
        for each in plan.renditions
        for n in range(plan.segment_count)
    ]
    encoded, variants = (msgspec.json.encode(value).decode() for value in (plan, measure(plan, segments)))
    row = {"video_id": video_id, "is_draft": True, "fingerprint": "", "plan": encoded, "variants": variants}
    insert(site, "streams", id=stream_id, source_id=video_id, **row)
    complete(site, video_id, stream_id)
    layouts = {rung.name: lay_out(plan, files, [rung, *plan.audio]) for rung in plan.rungs}
    return stream_id, {name: joined(mp4.parts(range(mp4.size)), files) for name, mp4 in layouts.items()}


def add_downloadable(site, plan=PLAN, largest=200, **columns):
    """A video's ID, and then the same."""
    video_id = add_video(site, **{"downloadable": True, "processing_status": "completed"} | columns)
    return video_id, *publish_made_up(site, video_id, plan, largest=largest)
