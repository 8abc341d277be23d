"""Putting a file through the media package, and watching the result as a player would."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from media.encode import encode, find_faulty
from media.encode.span_encoder import SpanEncoder
from media.errors import EncodeFailed, PlanMismatch
from media.package.fmp4 import AAC_CONFIGURATIONS, init_segment
from media.package.playlists import finished_playlists, master_playlist
from media.package.segments import INIT, Header
from media.package.variants import measure
from media.plan import Plan
from media.plan.checkpoint import Checkpoint
from media.plan.spans import Span
from media.planning import make_plan
from media.planning.revising import keeps_segments, revise
from tests.support.clips import ffmpeg, run_ffmpeg

BITS = 16
SYNC = 0.045
LISTING = "-c copy -f framecrc"


@dataclass
class Stream:
    plan: Plan
    folder: Path
    segments: list
    boxes: tuple = (144,)
    tasks: int = 0

    def __post_init__(self):
        self.first_plan, self.headers = self.plan, {}

    @property
    def checkpoint(self):
        return Checkpoint(self.plan, ((each.rendition, each.number) for each in self.segments))

    def fetch(self, name):
        return self.folder / name

    def store(self, batch):
        for each in batch:
            if isinstance(each, Header):
                assert self.headers.setdefault(each.rendition, each.configuration) == each.configuration
                continue
            assert self.checkpoint.lacks(each.segment.rendition, each.segment.number)
            self.fetch(each.segment.rendition).mkdir(parents=True, exist_ok=True)
            each.file.rename(self.fetch(each.segment.name))
            self.segments.append(each.segment)

    def forget(self, keep):
        """Go back to a checkpoint: so many segments of every rendition, or of each by name."""
        kept = keep.get if isinstance(keep, dict) else lambda _name, _default: keep
        self.segments = [each for each in self.segments if each.number < kept(each.rendition, 0)]
        assert not self.checkpoint.is_done, "The clip is too short to leave anything to resume."

    def batches(self, source, budget=100, wanted=tuple):
        return encode(self.checkpoint, source, self.folder / "scratch", budget, wanted)

    def encode(self, source, budget=100, wanted=tuple):
        """One task's work."""
        before = len(self.segments)
        try:
            for batch in self.batches(source, budget, wanted):
                self.store(batch)
        except EncodeFailed as error:
            if self.plan.has_passthrough("video") and not isinstance(error, PlanMismatch):
                find_faulty(self.checkpoint, source, self.folder)
            raise
        assert len(self.segments) > before
        self.tasks += 1

    def make(self, source, names, start, stop):
        """One span."""
        self.folder.mkdir(parents=True, exist_ok=True)
        encoder = SpanEncoder(self.plan, source, Span(tuple(names), start, stop), cores=1)
        encoder.work(self.folder, lambda output: self.store(output if isinstance(output, list) else [output]))

    def finish(self, source, budget=100, wanted=tuple):
        while not self.checkpoint.is_done:
            try:
                self.encode(source, budget, wanted)
            except PlanMismatch as mismatch:
                old, self.plan = self.plan, revise(self.plan, source, self.boxes, mismatch)
                assert self.plan != old
                if not keeps_segments(old, self.plan):
                    self.segments, self.headers = [], {}
        for rendition in self.plan.renditions:
            own = [segment for segment in self.segments if segment.rendition == rendition.name]
            header = self.headers.get(rendition.name) or AAC_CONFIGURATIONS[rendition.sample_rate]
            self.fetch(f"{rendition.name}/{INIT}").write_bytes(init_segment(self.plan, rendition, header))
            for name, playlist in finished_playlists(self.plan, rendition, own).items():
                self.fetch(f"{rendition.name}/{name}").write_text(playlist)
        master = master_playlist(measure(self.plan, self.segments))
        self.fetch("master.m3u8").write_text(master)
        return self

    def playlist(self, name):
        return self.fetch(f"{name}/index.m3u8")

    def probe(self, name):
        """FFmpeg's line about the stream, and each packet's time and whether it is a keyframe."""
        done = run_ffmpeg("-copyts", "-i", self.playlist(name), *LISTING.split(), "-")
        return re.search(r"(Video|Audio): .*", done.stderr.decode())[0], packets_in(done.stdout.decode())

    def keyframes(self, name):
        return [time for time, is_keyframe in self.probe(name)[1] if is_keyframe]

    def decode(self, name, options):
        words = shlex.split(options)
        return ffmpeg("-xerror -copyts -threads 1 -i", self.playlist(name), *words, "-threads", 1, "-")

    def pixels(self, rung=0):
        """RGB frames, decoded by the stream's own tags."""
        rung = self.plan.rungs[rung]
        raw = self.decode(rung.name, "-fps_mode passthrough -pix_fmt rgb24 -f rawvideo")
        return np.frombuffer(raw, np.uint8).reshape(-1, rung.height, rung.width, 3)

    def numbers(self, rung=0):
        """What each frame of a `numbered` source says."""
        options = f"-fps_mode passthrough -vf scale={BITS}:1:flags=area -pix_fmt gray -f rawvideo"
        bits = np.frombuffer(self.decode(self.plan.rungs[rung].name, options), np.uint8).reshape(-1, BITS)
        return ((bits > 128) @ (1 << np.arange(BITS))).tolist()

    def samples(self, name="audio0"):
        """Stereo at 8 kHz, from the timeline's start."""
        raw = self.decode(name, "-af aresample=8000:async=1:min_hard_comp=0.001:first_pts=0 -f f32le")
        return np.frombuffer(raw, np.float32).reshape(-1, 2)

    def flashes(self, rung=0):
        """When the picture turns white, by the stream's timestamps."""
        name, listing = self.plan.rungs[rung].name, self.fetch("packets")
        options = "-fps_mode passthrough -vf scale=1:1:flags=area -pix_fmt gray -f rawvideo"
        white = np.frombuffer(self.decode(name, f"{LISTING} '{listing}' {options}"), np.uint8) > 128
        times = np.array([time for time, _ in packets_in(listing.read_text())])
        return times[white & ~np.r_[False, white[:-1]]].tolist()

    def beeps(self, name="audio0"):
        return beeps_in(self.samples(name))


def packets_in(listing):
    """In the order that they are shown. A line has its flags only if it is more or less than a keyframe."""
    tick = Fraction(re.search(r"#tb 0: (.+)", listing)[1])
    rows = re.findall(r"^0, +\S+, +(\S+),.*?(?:F=(0x\w+).*)?$", listing, re.MULTILINE)
    return sorted((float(int(time) * tick), bool(int(flags or "1", 16) & 1)) for time, flags in rows)


def beeps_in(samples):
    loud = np.flatnonzero(np.abs(samples[:, 0]) > 0.1)
    return (loud[np.diff(loud, prepend=-8000) > 2400] / 8000).tolist()


def publish(source, folder, rungs=(144,), only=None) -> Stream:
    """`only` is "video" or "audio", where the other is not looked at."""
    plan = make_plan(source, rungs)
    plan = plan.without([each.name for each in plan.renditions if only not in (None, each.kind)])
    return Stream(plan, folder, [], rungs).finish(source)


def assert_in_sync(stream, expected):
    """For a source of `flashing` and `beeping`."""
    flashes = stream.flashes()
    assert flashes == pytest.approx(expected, abs=0.11)
    samples = stream.samples()
    assert beeps_in(samples) == pytest.approx(flashes, abs=SYNC)
    assert len(samples) / 8000 == pytest.approx(stream.plan.duration, abs=0.03)


def pitch(samples):
    """In Hz, of the left channel's first second."""
    return np.abs(np.fft.rfft(samples[:8000, 0], 8000)).argmax()


def packets_of(path, stream):
    entries = ["-select_streams", stream, "-show_entries", "packet=pts_time,pos,size"]
    found = subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", *entries, path])
    return [(float(p["pts_time"]), int(p["pos"]), int(p["size"])) for p in json.loads(found)["packets"]]


def numbered(seconds, rate=25, size="128x72"):
    """An input whose frames show their numbers in binary."""
    bits = "geq=lum='16+219*mod(floor(N/pow(2,X)),2)':cb=128:cr=128:threads=1"
    bits += f",scale={size}:flags=neighbor:threads=1,setsar=1"
    return f'-f lavfi -i "color=s={BITS}x2:r={rate}:d={seconds},{bits}"'


def flashing(seconds, rate=25, every=2):
    """An input that turns white for a moment at 1 s, and regularly from then on."""
    lit = f"between(mod(t+0.0001,{every}),1,1.2)"
    return f"-f lavfi -i \"color=s=64x36:r={rate}:d={seconds},drawbox=c=white:t=fill:enable='{lit}'\""


def beeping(seconds, every=2, sample_rate=48000):
    """An input that beeps when `flashing` flashes."""
    silent = f"not(between(mod(t,{every}),1,1.2))"
    tone = f"sine=1000:r={sample_rate}:d={seconds}:samples_per_frame={sample_rate // 100},volume=5"
    return (
        f"-f lavfi -i \"{tone},asetpts=PTS+1,volume=0:enable='{silent}',asetpts=PTS-1,asetnsamples=1024:p=0\""
    )
