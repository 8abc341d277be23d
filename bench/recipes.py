"""The baselines, with the same FFmpeg and rungs as Onereel."""

from functools import cache, partial
from pathlib import Path

from bench.ffmpeg import Probe, ffmpeg, probe
from media.ffmpeg.colour import to_bt709
from media.ffmpeg.tonemap import LUT, tabulate
from media.plan import Colour, Plan, Rung

AAC = "-c:a aac -b:a 128k -ac 2"
STREAMS = "-map 0:v:0 -map 0:a:0? -map_metadata -1"
# PeerTube's caps in kb/s at 30 fps, by rung. Those above 1080p continue its fall in bits per pixel.
MAXRATE = {2160: 19906, 1440: 9953, 1080: 6220, 720: 3041, 480: 1474, 360: 1036, 240: 522, 144: 210}
STORYBOARD = "fps=1:eof_action=pass,scale=160:-2,tile=10x10"
COPY_BELOW = 10_500_000


def per_rung(source: Path, plan: Plan, folder: Path) -> dict[str, Path]:
    """The common recipe: one FFmpeg run from the source for each rung."""
    _storyboard(source, folder)
    files = {rung.name: folder / f"{rung.name}.mp4" for rung in plan.rungs}
    for rung in plan.rungs:
        x264 = "-c:v libx264 -preset medium -crf 23 -threads 2"
        ffmpeg("-i", source, STREAMS, "-vf", picture(plan, rung, folder), x264, AAC, files[rung.name])
        ffmpeg("-i", files[rung.name], "-c copy", *_hls(folder / f"{rung.name}.m3u8"))
    return files


def peertube(source: Path, plan: Plan, folder: Path) -> None:
    """PeerTube's settings and order of work. It is a recipe, not PeerTube itself."""
    found, (top, *others) = probe(source), plan.rungs
    sound = found.first("audio")
    sound_options = "-c:a copy" if sound and sound.codec_name == "aac" else AAC
    first = folder / f"{top.name}.m3u8"
    picture_options = (
        "-c:v copy" if peertube_copies(found) else _veryfast(plan, top, picture(plan, top, folder))
    )
    ffmpeg("-i", source, STREAMS, picture_options, sound_options, *_hls(first))
    for rung in others:
        options = _veryfast(plan, rung, f"scale={rung.width}:{rung.height}")
        ffmpeg("-i", first.with_suffix(".m4s"), options, "-c:a copy", *_hls(folder / f"{rung.name}.m3u8"))
    _storyboard(first.with_suffix(".m4s"), folder)


def one_pass(source: Path, plan: Plan, folder: Path) -> None:
    """One FFmpeg that decodes once and makes every rung at `veryfast`, with the sound and the storyboard."""
    top, *others = plan.rungs
    labels = "".join(f"[from{rung.name}]" for rung in others)
    graph = [f"[0:v:0]{picture(plan, top, folder)},split={len(others) + 2}[{top.name}]{labels}[pictures]"]
    graph += [f"[from{rung.name}]scale={rung.width}:{rung.height}[{rung.name}]" for rung in others]
    outputs: list[object] = ["-map [sprites]", folder / "storyboard%d.jpg"]
    for rung in plan.rungs:
        sound = f"-map 0:a:0? {AAC}" if rung is top else ""
        x264 = f"-c:v libx264 -preset veryfast -crf 23 -g {round(6 * plan.rate)}"
        outputs += [f"-map [{rung.name}]", sound, x264, *_hls(folder / f"{rung.name}.m3u8")]
    ffmpeg("-i", source, "-filter_complex", ";".join([*graph, f"[pictures]{STORYBOARD}[sprites]"]), *outputs)


def peertube_copies(source: Probe) -> bool:
    video = source.first("video")
    is_h264 = video is not None and (video.codec_name, video.pix_fmt) == ("h264", "yuv420p")
    return is_h264 and source.format.bit_rate < COPY_BELOW


def picture(plan: Plan, rung: Rung, folder: Path, scaler: str = "bicubic") -> str:
    """FFmpeg's default scaler. HDR is then given Onereel's colours, by a table that maps every pixel."""
    scale = f"scale={rung.width}:{rung.height}:flags={scaler}"
    colour = plan.video.colour
    if not colour.needs_mapping:
        return f"{scale},format=yuv420p"
    (folder / LUT).write_text(_cube(colour))
    return (
        f"{scale}:in_color_matrix={colour.matrix},format=gbrp16le,lut3d={folder / LUT},"
        "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709,sidedata=delete"
    )


@cache
def _cube(colour: Colour) -> str:
    return tabulate(partial(to_bt709, colour))


def _veryfast(plan: Plan, rung: Rung, filters: str) -> str:
    rate = plan.rate / 2 if rung.lines < 720 and plan.rate > 30 else plan.rate
    cap = round(MAXRATE[min(MAXRATE, key=lambda lines: abs(lines - rung.lines))] * rate / 30)
    return (
        f"-vf fps={rate},{filters} -c:v libx264 -preset veryfast -crf 23 -bf 16 -b_strategy 1 "
        f"-g {round(2 * rate)} -maxrate {cap}k -bufsize {2 * cap}k -threads 2"
    )


def _hls(playlist: Path) -> tuple[str, Path]:
    return "-f hls -hls_time 6 -hls_playlist_type vod -hls_segment_type fmp4 -hls_flags single_file", playlist


def _storyboard(source: Path, folder: Path) -> None:
    ffmpeg("-i", source, "-an -vf", STORYBOARD, folder / "storyboard%d.jpg")
