"""FFmpeg's filter graphs: from the source's frames to every rung's, and from its sound to stereo."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from media.ffmpeg.log import RESHAPED_CODE
from media.ffmpeg.tonemap import tone_filters
from media.ffmpeg.x264 import SCALER
from media.plan import Picture, Plan, Rung, Sound, Take
from media.source.channels import CHANNELS
from media.source.packet_scan import JUMPY

MPEG_CLOCK = 2**33 / 90000  # seconds until it wraps
TIE_BREAK = 0.0015  # seconds; frames halfway between two of the timeline's must all round the same way
LOST_ENDING = 2.0  # seconds that may fail to decode at a stream's end, as in a file that was cut off


def picture_graph(
    plan: Plan, take: Take, rungs: Sequence[Rung], segments: range, lead_in: float | None
) -> str:
    """The graph that gives these segments' frames to outputs named after the rungs.

    `lead_in` is the time on the timeline that the source is wanted from, if not from the take's start.
    """
    picture = plan.picture
    chain = [] if picture.still else [*_timing(plan, take, segments, lead_in), *_thin(plan, rungs[0])]
    chain += _corrections(picture, rungs[0])
    inlet = "0:v" if picture.stream is None else f"0:{plan.stream_ids[picture.stream]}"
    graph = []
    # Each rung is scaled from the one above it, which is far cheaper than from the source.
    for number, (rung, below) in enumerate(zip_longest(rungs, rungs[1:])):
        steady = ",".join(_steady(plan, take, rung, segments, from_start=lead_in is None))
        if below is None:
            graph.append(f"[{inlet}]{','.join(chain)},{steady}[{rung.name}]")
            break
        graph += [
            f"[{inlet}]{','.join(chain)},split[out{number}][down{number}]",
            f"[out{number}]{steady}[{rung.name}]",
        ]
        inlet = f"down{number}"
        chain = _thin(plan, below) if below.step > rung.step else []
        chain += _shrink(picture, below.width, below.height)
    return ";".join(graph)


def sound_graph(plan: Plan, take: Take, sound: Sound, inlet: int) -> str:
    """Stereo, dated on the timeline. The cutter keeps it in sync: FFmpeg would hold a whole gap in memory."""
    streams = [stream for _, stream in sound.channels] or [sound.stream]
    chain = [
        f"asetpts='{_onto_timeline(plan, take)}'",
        f"aresample={sound.sample_rate}:rematrix_maxval=1",
        "aformat=sample_fmts=fltp:channel_layouts=stereo",
    ]
    if names := [name for name, _ in sound.channels]:
        layout = "+".join(sorted(names, key=CHANNELS.index))
        places = "|".join(f"{number}.0-{name}" for number, name in enumerate(names))
        chain.insert(0, f"join=inputs={len(names)}:channel_layout={layout}:map={places}")
    inlets = "".join(f"[{inlet}:{plan.stream_ids[stream]}]" for stream in streams)
    return f"{inlets}{','.join(chain)}[{sound.name}]"


def padding(plan: Plan, take: Take, rung: Rung, segments: range) -> int:
    """Just enough frames to fill what lies past the picture's end, so that one which ends sooner shows."""
    if plan.picture.still or plan.picture.stream is None:
        return 0
    decoded = math.floor((take.extents[plan.picture.stream].last - LOST_ENDING) * plan.rate / rung.step)
    return max(0, plan.first_packet(rung, segments.stop) - decoded)


def on_timeline(plan: Plan, take: Take, time: float) -> float:
    """Where a timestamp of the source lies. `_onto_timeline` has FFmpeg reckon the same."""
    elapsed = time - take.origin
    return plan.seconds(take.frame) + (
        (elapsed + 600) % MPEG_CLOCK - 600 if plan.container in JUMPY else elapsed
    )


def _onto_timeline(plan: Plan, take: Take, nudge: float = 0.0) -> str:
    elapsed = f"T-({take.origin:.6f})"
    if plan.container in JUMPY:  # FFmpeg unwraps the clock differently for each place that it starts at
        elapsed = f"mod({elapsed}+600,{MPEG_CLOCK:.6f})-600"
    return f"round(({elapsed}+{plan.seconds(take.frame) + nudge:.6f})/TB)"


def _timing(plan: Plan, take: Take, segments: range, lead_in: float | None) -> list[str]:
    """Progressive frames, cropped, and dated on the timeline."""
    picture = plan.picture
    chain = []
    if lead_in is not None or take.mid_gop:  # what some decoders show before a keyframe is garbage
        chain.append("select='if(key,st(0,1),ld(0))'")
    chain += ["settb=AVTB", f"setpts='{_onto_timeline(plan, take, TIE_BREAK)}'"]
    if lead_in is not None and picture.steady_rate:  # in other video, an old frame may still be on screen
        chain.append(f"trim=start={lead_in:.3f}")
    own_aspect = f"setsar={picture.pixel_aspect:.6f}:max=10000"
    if picture.crop:
        left, top, right, bottom = picture.crop
        chain += [f"crop=iw-{left + right}:ih-{top + bottom}:{left}:{top}:exact=1", own_aspect]
    aspect = _pixel_aspect(plan, take, segments)
    # The deinterlacer cannot take a change of size, so one is undone first. Otherwise this costs nothing.
    if aspect or picture.interlaced != "no":
        chain += [*_fit(picture, picture.width, picture.height, "interl=-1", aspect=aspect), own_aspect]
    if picture.interlaced != "no":
        mode = {"maybe": "send_frame:deint=interlaced", "flagged": "send_field:deint=interlaced"}.get(
            picture.interlaced, f"send_field:parity={picture.interlaced}"
        )
        chain.append(f"bwdif={mode}")
    return chain


def _pixel_aspect(plan: Plan, take: Take, segments: range) -> str | None:
    """An expression for it, where it changes and so FFmpeg's own cannot be trusted."""
    stream = plan.picture.stream
    if stream is None or not (aspects := take.extents[stream].aspects):
        return None
    start, end = (plan.seconds(plan.cuts[number]) for number in (segments.start, segments.stop))
    # With the time in it, the scaler starts afresh for every frame, so only these segments' changes are.
    opening = max(0, bisect_right(aspects, (start, math.inf)) - 1)
    steps = (
        f"+gte(t,{time - TIE_BREAK:.4f})*({aspect - before:.6f})"
        for (_, before), (time, aspect) in pairwise(aspects[opening:])
        if time < end
    )
    return f"({aspects[opening][1]:.6f}{''.join(steps)})"


def _thin(plan: Plan, rung: Rung) -> list[str]:
    """Drop the frames that a rung will not show, before time is spent on scaling them."""
    rate = float(plan.rate / rung.step)
    if plan.picture.steady_rate < 1.9 * rate:
        return []
    slot = f"floor({{}}*{rate:.9f}+{0.5 * rate / plan.picture.steady_rate:.4f})"
    return [f"select='not(eq({slot.format('t')},{slot.format('prev_selected_t')}))'"]


def _steady(plan: Plan, take: Take, rung: Rung, segments: range, *, from_start: bool) -> list[str]:
    """Exactly the rung's frames, each with its number as its timestamp.

    This comes last because `fps` fills a pause all at once. Repeats share their pixels, but a scaler after
    it would make a copy of each: gigabytes, for a screen that stood still for a minute.
    """
    rate, stream = plan.rate / rung.step, plan.picture.stream
    first, end = plan.first_packet(rung, segments.start), plan.first_packet(rung, segments.stop)
    trim = f"trim=start_pts={first}:end_pts={end}"
    if plan.picture.still or stream is None:
        return ["loop=-1:1", f"settb={1 / rate}", f"setpts=N+{first}", f"fps={rate}", trim]
    # A late first picture is held from the take's start. After a seek it must not be: it means that the
    # seek overshot, which the cutter notices.
    start = f":start_time={float(take.frame // rung.step / rate):.6f}" if from_start else ""
    tail = f"tpad=stop={padding(plan, take, rung, segments)}:stop_mode=clone"
    return [f"fps={rate}:eof_action=pass{start}", tail, trim]


def _corrections(picture: Picture, rung: Rung) -> list[str]:
    """Upright, square, limited-range 4:2:0 at the rung's size. What is dear waits until it is smaller."""
    colour = picture.colour
    reading = f"in_color_matrix={colour.matrix}:in_range={'pc' if colour.full_range else 'tv'}"
    if colour.matrix == "rgb":
        reading = "in_range=pc"
    writing = f"out_color_matrix={colour.working_matrix}:out_range=tv"
    pixels = "yuv420p10le" if colour.needs_mapping else "yuv420p"
    size = (rung.height, rung.width) if picture.sideways else (rung.width, rung.height)
    if colour.alpha:
        fitted = size
        chain = _fit(picture, *fitted, reading, "gbrap")
        chain += ["premultiply=inplace=1", f"scale={writing}", f"format={pixels}"]  # over black
    else:  # Most sources pass through untouched. The rest come out in a form that the quicker scaler takes.
        fitted = (max(2, picture.width // 2 * 2), max(2, picture.height // 2 * 2))
        chain = _fit(picture, *fitted, f"{reading}:{writing}", pixels)
    chain += [_tags(colour.working_matrix), *(_shrink(picture, *size) if size != fitted else ["setsar=1"])]
    if colour.needs_mapping:
        chain += [tone_filters(colour, *size), _tags(colour.output_matrix)]
    # Side data would carry HDR metadata and the like into the output.
    return [*chain, *picture.turns, "sidedata=delete"]


def _tags(matrix: str) -> str:
    space = {"bt601": "smpte170m", "bt709": "bt709", "bt2020": "bt2020nc"}[matrix]
    return f"setparams=field_mode=prog:range=tv:colorspace={space}:color_primaries=bt709:color_trc=bt709"


def _shrink(picture: Picture, width: int, height: int) -> list[str]:
    """The range is stated, or FFmpeg 7 and later would change it to suit a filter further on."""
    options = f"filter={SCALER}:range=tv" if picture.scaler == "zscale" else f"flags={SCALER}:out_range=tv"
    return [f"{picture.scaler}={width}:{height}:{options}", "setsar=1"]


def _fit(
    picture: Picture,
    width: int,
    height: int,
    options: str,
    pixels: str | None = None,
    aspect: str | None = None,
) -> list[str]:
    """Scale to a size. A frame whose shape differs from the plan's is letterboxed, not stretched."""
    shape = f"iw/ih*{aspect}" if aspect else "dar"
    wider = f"({shape}/{picture.width * picture.pixel_aspect / picture.height:.6f})"
    is_as_planned = f"eq(iw,{picture.width})*eq(ih,{picture.height})*between({wider},0.97,1.03)"
    report = "" if picture.varies or picture.still else f"ifnot({is_as_planned},print({RESHAPED_CODE},24));"
    return [
        f"scale=w='{report}if(lt({wider},0.97),2*ceil({width}*{wider}/2),{width})'"
        f":h='if(gt({wider},1.03),2*ceil({height}/{wider}/2),{height})':eval=frame:flags={SCALER}:{options}",
        *([f"format={pixels}"] if pixels else []),
        f"pad={width}:{height}:-1:-1:eval=frame",
    ]
