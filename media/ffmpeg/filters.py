"""FFmpeg's filter graph from the source's frames to every rung's."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from media.ffmpeg.inputs import DISCONTINUOUS
from media.ffmpeg.log import GEOMETRY_CODE
from media.ffmpeg.tonemap import tone_filters
from media.ffmpeg.x264 import SCALER
from media.plan import Period, Plan, Rung, SourceVideo

MPEG_CLOCK = 2**33 / 90000  # seconds until it wraps
PRE_ROLL = 600  # seconds before a period's origin within which a timestamp is early, and has not wrapped
TIE_BREAK = 0.0015  # seconds; frames halfway between two of the timeline's must all round the same way
END_TOLERANCE = 2.0  # seconds that may fail to decode at a stream's end, as in a file that was cut off


def video_graph(
    plan: Plan, period: Period, rungs: Sequence[Rung], segments: range, lead_in: float | None
) -> str:
    """The graph that gives these segments' frames to outputs named after the rungs.

    `lead_in` is the time on the timeline that the source is wanted from, if not from the period's start.
    """
    video = plan.video
    chain = [] if video.still else [*_timing(plan, period, segments, lead_in), *_decimate(plan, rungs[0])]
    chain += _corrections(video, rungs[0])
    label = "0:v" if video.stream is None else f"0:{plan.specifiers[video.stream]}"
    graph = []
    # Each rung is scaled from the one above it, which is far cheaper than from the source.
    for number, (rung, below) in enumerate(zip_longest(rungs, rungs[1:])):
        timing = ",".join(_constant_rate(plan, period, rung, segments, from_start=lead_in is None))
        if below is None:
            graph.append(f"[{label}]{','.join(chain)},{timing}[{rung.name}]")
            break
        graph += [
            f"[{label}]{','.join(chain)},split[out{number}][down{number}]",
            f"[out{number}]{timing}[{rung.name}]",
        ]
        label = f"down{number}"
        chain = _decimate(plan, below) if below.step > rung.step else []
        chain += _shrink(video, below.width, below.height)
    return ";".join(graph)


def padding(plan: Plan, period: Period, rung: Rung, segments: range) -> int:
    """Just enough frames to fill what lies past the picture's end, so that one which ends sooner shows."""
    if plan.video.still or plan.video.stream is None:
        return 0
    decoded = math.floor((period.extents[plan.video.stream].last - END_TOLERANCE) * plan.rate / rung.step)
    return max(0, plan.first_packet(rung, segments.stop) - decoded)


def on_timeline(plan: Plan, period: Period, time: float) -> float:
    """Where a timestamp of the source lies."""
    elapsed = time - period.origin
    if plan.container in DISCONTINUOUS:  # FFmpeg unwraps the clock differently from each place to start
        elapsed = (elapsed + PRE_ROLL) % MPEG_CLOCK - PRE_ROLL
    return plan.seconds(period.frame) + elapsed


def timeline_pts(plan: Plan, period: Period, nudge: float = 0.0) -> str:
    """`on_timeline`, as an expression for `setpts`."""
    elapsed = f"T-({period.origin:.6f})"
    if plan.container in DISCONTINUOUS:
        elapsed = f"mod({elapsed}+{PRE_ROLL},{MPEG_CLOCK:.6f})-{PRE_ROLL}"
    return f"round(({elapsed}+{plan.seconds(period.frame) + nudge:.6f})/TB)"


def _timing(plan: Plan, period: Period, segments: range, lead_in: float | None) -> list[str]:
    """Progressive frames, cropped, and dated on the timeline."""
    video = plan.video
    chain = []
    if lead_in is not None or period.mid_gop:  # what some decoders show before a keyframe is garbage
        chain.append("select='if(key,st(0,1),ld(0))'")
    chain += ["settb=AVTB", f"setpts='{timeline_pts(plan, period, TIE_BREAK)}'"]
    if lead_in is not None and video.constant_rate:  # in other video, an old frame may still be on screen
        chain.append(f"trim=start={lead_in:.3f}")
    own_aspect = f"setsar={video.pixel_aspect:.6f}:max=10000"
    if video.crop:
        left, top, right, bottom = video.crop
        chain += [f"crop=iw-{left + right}:ih-{top + bottom}:{left}:{top}:exact=1", own_aspect]
    aspect = _pixel_aspect(plan, period, segments)
    # The deinterlacer cannot take a change of size, so one is undone first. Otherwise this costs nothing.
    if aspect or video.interlaced != "no":
        chain += [*_fit(video, video.width, video.height, "interl=-1", aspect=aspect), own_aspect]
    if video.interlaced != "no":
        by_flag = {"maybe": "send_frame:deint=interlaced", "flagged": "send_field:deint=interlaced"}
        chain.append("bwdif=" + by_flag.get(video.interlaced, f"send_field:parity={video.interlaced}"))
    return chain


def _pixel_aspect(plan: Plan, period: Period, segments: range) -> str | None:
    """An expression for it, where it changes and so FFmpeg's own cannot be trusted."""
    stream = plan.video.stream
    if stream is None or not (aspects := period.extents[stream].aspect_changes):
        return None
    start, end = (plan.seconds(plan.boundaries[number]) for number in (segments.start, segments.stop))
    # With the time in it, the scaler starts afresh for every frame, so only these segments' changes are.
    opening = max(0, bisect_right(aspects, (start, math.inf)) - 1)
    steps = (
        f"+gte(t,{time - TIE_BREAK:.4f})*({aspect - before:.6f})"
        for (_, before), (time, aspect) in pairwise(aspects[opening:])
        if time < end
    )
    return f"({aspects[opening][1]:.6f}{''.join(steps)})"


def _decimate(plan: Plan, rung: Rung) -> list[str]:
    """Drop the frames that a rung will not show, before time is spent on scaling them."""
    rate = float(plan.rate / rung.step)
    if plan.video.constant_rate < 1.9 * rate:
        return []
    slot = f"floor({{}}*{rate:.9f}+{0.5 * rate / plan.video.constant_rate:.4f})"
    return [f"select='not(eq({slot.format('t')},{slot.format('prev_selected_t')}))'"]


def _constant_rate(plan: Plan, period: Period, rung: Rung, segments: range, *, from_start: bool) -> list[str]:
    """Exactly the rung's frames, each with its number as its timestamp.

    This comes last because `fps` fills a pause all at once. Repeats share their pixels, but a scaler after
    it would make a copy of each: gigabytes, for a screen that stood still for a minute.
    """
    rate, stream = plan.rate / rung.step, plan.video.stream
    first, end = plan.first_packet(rung, segments.start), plan.first_packet(rung, segments.stop)
    trim = f"trim=start_pts={first}:end_pts={end}"
    if plan.video.still or stream is None:
        return ["loop=-1:1", f"settb={1 / rate}", f"setpts=N+{first}", f"fps={rate}", trim]
    # A late first picture is held from the period's start. After a seek it must not be: it means that the
    # seek overshot, which the segmenter notices.
    start = f":start_time={float(period.frame // rung.step / rate):.6f}" if from_start else ""
    tail = f"tpad=stop={padding(plan, period, rung, segments)}:stop_mode=clone"
    return [f"fps={rate}:eof_action=pass{start}", tail, trim]


def _corrections(video: SourceVideo, rung: Rung) -> list[str]:
    """Upright, square, limited-range 4:2:0 at the rung's size. What is dear waits until it is smaller."""
    colour = video.colour
    reading = f"in_color_matrix={colour.matrix}:in_range={'pc' if colour.full_range else 'tv'}"
    if colour.matrix == "rgb":
        reading = "in_range=pc"
    writing = f"out_color_matrix={colour.working_matrix}:out_range=tv"
    pixels = "yuv420p10le" if colour.needs_mapping else "yuv420p"
    size = (rung.height, rung.width) if video.is_transposed else (rung.width, rung.height)
    if colour.alpha:
        fitted = size
        chain = _fit(video, *fitted, reading, "gbrap")
        chain += ["premultiply=inplace=1", f"scale={writing}", f"format={pixels}"]  # over black
    else:  # Most sources pass through untouched. The rest come out in a form that the quicker scaler takes.
        fitted = (max(2, video.width // 2 * 2), max(2, video.height // 2 * 2))
        chain = _fit(video, *fitted, f"{reading}:{writing}", pixels)
    chain += [_tags(colour.working_matrix), *(_shrink(video, *size) if size != fitted else ["setsar=1"])]
    if colour.needs_mapping:
        chain += [tone_filters(colour, *size), _tags(colour.output_matrix)]
    # Side data would carry HDR metadata and the like into the output.
    return [*chain, *video.orientation, "sidedata=delete"]


def _tags(matrix: str) -> str:
    space = {"bt601": "smpte170m", "bt709": "bt709", "bt2020": "bt2020nc"}[matrix]
    return f"setparams=field_mode=prog:range=tv:colorspace={space}:color_primaries=bt709:color_trc=bt709"


def _shrink(video: SourceVideo, width: int, height: int) -> list[str]:
    """The range is stated, or FFmpeg 7 and later would change it to suit a filter further on."""
    options = f"filter={SCALER}:range=tv" if video.scaler == "zscale" else f"flags={SCALER}:out_range=tv"
    return [f"{video.scaler}={width}:{height}:{options}", "setsar=1"]


def _fit(
    video: SourceVideo,
    width: int,
    height: int,
    options: str,
    pixels: str | None = None,
    aspect: str | None = None,
) -> list[str]:
    """Scale to a size. A frame whose shape differs from the plan's is letterboxed, not stretched."""
    shape = f"iw/ih*{aspect}" if aspect else "dar"
    wider = f"({shape}/{video.width * video.pixel_aspect / video.height:.6f})"
    is_as_planned = f"eq(iw,{video.width})*eq(ih,{video.height})*between({wider},0.97,1.03)"
    may_differ = video.variable_size or video.still
    report = "" if may_differ else f"ifnot({is_as_planned},print({GEOMETRY_CODE},24));"
    return [
        f"scale=w='{report}if(lt({wider},0.97),2*ceil({width}*{wider}/2),{width})'"
        f":h='if(gt({wider},1.03),2*ceil({height}/{wider}/2),{height})':eval=frame:flags={SCALER}:{options}",
        *([f"format={pixels}"] if pixels else []),
        f"pad={width}:{height}:-1:-1:eval=frame",
    ]
