"""FFmpeg's filter graphs: from the source's frames to every rung's, and from its sound to stereo."""

import math
from collections.abc import Sequence
from itertools import pairwise

from media.plan import Picture, Plan, Rung, Sound, Take
from media.survey import JUMPY
from media.x264 import SCALER

LUT = "tones.cube"
MPEG_CLOCK = 2**33 / 90000  # seconds until it wraps
TIE_BREAK = 0.0015  # seconds; frames halfway between two of the timeline's must all round the same way
LOST_ENDING = 2.0  # seconds that may fail to decode at a stream's end, as in a file that was cut off


def picture_graph(plan: Plan, take: Take, rungs: Sequence[Rung], frames: range, *, sought: bool) -> str:
    """The graph that gives `frames` of the timeline to outputs named after the rungs."""
    picture, top = plan.picture, rungs[0]
    first = frames.start - frames.start % rungs[-1].step  # `framestep` counts from its first frame
    trim = f"trim=start_pts={first}:end_pts={frames.stop}"
    if picture.still:
        clones = ["loop=-1:1", f"settb={1 / plan.rate}", f"setpts=N+{first}", f"fps={plan.rate}", trim]
        chain = [*corrections(picture, top), *clones]
    else:
        chain = [
            *_timing(plan, take, frames, sought=sought),
            trim,
            *_thin(1, top),
            *corrections(picture, top),
        ]

    # Each rung is scaled from the one above it, which is far cheaper than from the source.
    inlet = "0:v" if picture.stream is None else f"0:{stream_specifier(plan, picture.stream)}"
    graph = []
    for number, (rung, below) in enumerate(pairwise(rungs)):
        graph.append(f"[{inlet}]{','.join(chain)},split[{rung.name}][down{number}]")
        inlet = f"down{number}"
        chain = [*_thin(rung.step, below), f"scale={below.width}:{below.height}:flags={SCALER}", "setsar=1"]
    return ";".join([*graph, f"[{inlet}]{','.join(chain)}[{rungs[-1].name}]"])


def sound_filters(plan: Plan, take: Take, sound: Sound) -> str:
    """Stereo, with samples added or dropped wherever they stray from their timestamps by 20 ms."""
    return (
        f"asetpts='{_onto_timeline(plan, take)}',"
        f"aresample={sound.sample_rate}:async=1:min_hard_comp=0.02:rematrix_maxval=1,"
        "aformat=sample_fmts=fltp:channel_layouts=stereo"
    )


def stream_specifier(plan: Plan, stream: int) -> str:
    return f"i:{plan.stream_ids[stream]}" if stream in plan.stream_ids else str(stream)


def _onto_timeline(plan: Plan, take: Take, nudge: float = 0.0) -> str:
    elapsed = f"T-({take.origin:.6f})"
    if plan.container in JUMPY:  # FFmpeg unwraps the clock differently for each place that it starts at
        elapsed = f"mod({elapsed}+600,{MPEG_CLOCK:.6f})-600"
    return f"round(({elapsed}+{plan.seconds(take.frame) + nudge:.6f})/TB)"


def _timing(plan: Plan, take: Take, frames: range, *, sought: bool) -> list[str]:
    """Progressive frames at the steady rate, each with its number on the timeline as its timestamp."""
    picture = plan.picture
    chain = []
    if sought or take.mid_gop:  # what some decoders show before their first keyframe is garbage
        chain.append("select='if(key,st(0,1),ld(0))'")
    chain += ["settb=AVTB", f"setpts='{_onto_timeline(plan, take, TIE_BREAK)}'"]
    if picture.interlaced != "no":
        flagged = picture.interlaced in ("maybe", "flagged")
        fields = "deint=interlaced" if flagged else f"parity={picture.interlaced}"
        # The deinterlacer cannot take a change of size, so one is undone first. Otherwise this costs nothing.
        chain += [*_fit(picture, picture.width, picture.height, "interl=-1"), f"bwdif=send_field:{fields}"]
    # A late first picture is held back to the take's start. After a seek it must not be: it means that the
    # seek overshot, which the cutter notices.
    start = "" if sought else f":start_time={plan.seconds(take.frame):.6f}"
    ends = take.extents[picture.stream].end if picture.stream is not None else 0
    padding = max(0, frames.stop - math.floor(ends * plan.rate)) + math.ceil(LOST_ENDING * plan.rate)
    return [*chain, f"fps={plan.rate}:eof_action=pass{start}", f"tpad=stop={padding}:stop_mode=clone"]


def _thin(step: int, rung: Rung) -> list[str]:
    return [f"framestep={rung.step // step}"] if rung.step > step else []


def corrections(picture: Picture, rung: Rung) -> list[str]:
    """Upright, square, limited-range 4:2:0 at the rung's size. Scaling comes first, to cheapen the rest."""
    colour = picture.colour
    size = (rung.height, rung.width) if picture.sideways else (rung.width, rung.height)
    reading = f"in_color_matrix={colour.matrix}:in_range={'pc' if colour.full_range else 'tv'}"
    if colour.matrix == "rgb":
        reading = "in_range=pc"
    writing = f"out_color_matrix={colour.output_matrix}:out_range=tv"
    if colour.needs_mapping or colour.alpha:
        chain = _fit(picture, *size, reading, "gbrap" if colour.alpha else "gbrp16le")
        chain += ["premultiply=inplace=1"] if colour.alpha else []  # over black
        chain += [f"lut3d={LUT}"] if colour.needs_mapping else []
        chain += [f"scale={writing}", "format=yuv420p"]
    else:
        chain = _fit(picture, *size, f"{reading}:{writing}", "yuv420p")
    matrix = "smpte170m" if colour.output_matrix == "bt601" else "bt709"
    tags = f"setparams=field_mode=prog:range=tv:colorspace={matrix}:color_primaries=bt709:color_trc=bt709"
    # Side data would carry HDR metadata and the like into the output.
    return [*chain, *picture.turns, "setsar=1", tags, "sidedata=delete"]


def _fit(picture: Picture, width: int, height: int, options: str, pixels: str | None = None) -> list[str]:
    """Scale to a size. A frame whose shape differs from the stream's first is letterboxed, not stretched."""
    wider = f"(dar/{picture.width * picture.pixel_aspect / picture.height:.6f})"
    return [
        f"scale=w='if(lt({wider},0.97),2*ceil({width}*{wider}/2),{width})'"
        f":h='if(gt({wider},1.03),2*ceil({height}/{wider}/2),{height})':eval=frame:flags={SCALER}:{options}",
        *([f"format={pixels}"] if pixels else []),
        f"pad={width}:{height}:-1:-1:eval=frame",
    ]
