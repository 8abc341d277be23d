"""FFmpeg's filter graph from the source's sound to stereo.

AAC's frames overlap, so pieces from two runs join unheard only if both were cut from the same samples. So
every run starts a whole number of frames after the track's first sample, and its first few are dropped.
"""

from media.ffmpeg.filters import timeline_pts
from media.plan import AAC_FRAME, AudioRendition, Period, Plan

CHANNELS = ("FL", "FR", "FC", "LFE", "BL", "BR", "FLC", "FRC", "BC", "SL", "SR")  # in FFmpeg's order
LONGEST_FRAME = 0.125  # seconds, of any codec that is sought by its frames


def audio_graph(
    plan: Plan, period: Period, track: AudioRendition, input_number: int, lead_in: float | None
) -> str:
    """On the timeline. The segmenter keeps it in sync: FFmpeg would hold a whole gap in memory."""
    streams = [stream for _, stream in track.channels] or [track.stream]
    chain = [
        f"asetpts='{timeline_pts(plan, period)}'",
        *(_exact_start(period, track, lead_in) if track.seeks_by else ()),
        f"aresample={track.sample_rate}:rematrix_maxval=1",
        "aformat=sample_fmts=fltp:channel_layouts=stereo",
    ]
    if names := [name for name, _ in track.channels]:
        layout = "+".join(sorted(names, key=CHANNELS.index))
        places = "|".join(f"{number}.0-{name}" for number, name in enumerate(names))
        chain.insert(0, f"join=inputs={len(names)}:channel_layout={layout}:map={places}")
    labels = "".join(f"[{input_number}:{plan.specifiers[stream]}]" for stream in streams)
    return f"{labels}{','.join(chain)}[{track.name}]"


def first_sample(period: Period, track: AudioRendition, lead_in: float | None) -> int:
    """Of those that a run encodes, counted from the timeline's start."""
    first = round(period.extents[track.stream].first * track.sample_rate)
    frames = 0 if lead_in is None else int((lead_in * track.sample_rate - first) / AAC_FRAME)
    return first + frames * AAC_FRAME


def _exact_start(period: Period, track: AudioRendition, lead_in: float | None) -> list[str]:
    first, start = (first_sample(period, track, at) / track.sample_rate for at in (None, lead_in))
    trim = f"atrim=start={start:.6f}"
    if track.seeks_by == "sample":
        return [trim]
    # Up to the cut, each frame is dated by its number. Later ones keep their own times, for the segmenter.
    counted = f"round(({first:.7f}+round((T-({first:.7f}))*SR/NB_SAMPLES)*NB_SAMPLES/SR)/TB)"
    return [f"asetpts='if(lt(T,{start + LONGEST_FRAME:.3f}),{counted},PTS)'", trim]
