"""Reading a video stream's header into the corrections that its picture needs."""

import re
from typing import Literal

from msgspec.structs import replace

from media.errors import UnusableMedia
from media.plan import Colour, SourceVideo
from media.source.formats.crop import Crop
from media.source.probe import ProbedStream, ratio

MAX_PIXELS = 8192 * 8192
MAX_SIDE = 16384
BLANK_VIDEO = SourceVideo(stream=None, width=640, height=360, still=True)

# By the signs of the display matrix's a, b, c and d.
ORIENTATIONS = {
    (-1, 0, 0, 1): ("hflip",),
    (1, 0, 0, -1): ("vflip",),
    (-1, 0, 0, -1): ("hflip", "vflip"),
    (0, 1, -1, 0): ("transpose=clock",),
    (0, -1, 1, 0): ("transpose=cclock",),
    (0, 1, 1, 0): ("transpose=cclock_flip",),
    (0, -1, -1, 0): ("transpose=clock_flip",),
}
MATRICES = {
    "bt709": "bt709",
    "bt470bg": "bt601",
    "smpte170m": "bt601",
    "fcc": "bt601",
    "smpte240m": "smpte240m",
    "bt2020nc": "bt2020",
    "bt2020c": "bt2020",
}
TRANSFERS: dict[str, Literal["pq", "hlg"]] = {"smpte2084": "pq", "arib-std-b67": "hlg"}
GAMUTS: dict[str, Literal["bt2020", "p3"]] = {"bt2020": "bt2020", "smpte431": "p3", "smpte432": "p3"}
# Their decoders say of each frame whether it is interlaced, and one file may hold both kinds.
FRAME_FLAGGING = ("h264", "mpeg2video", "vc1", "dvvideo", "mpeg4", "prores", "dnxhd")
DECODE_COSTS = {"hevc": 2.0, "av1": 1.6, "vp9": 1.4, "prores": 3.0, "mpeg2video": 0.6, "mpeg4": 0.5}


def read_video(stream: ProbedStream, build: str, *, still: bool = False) -> SourceVideo:
    """`build` is FFmpeg's configuration line."""
    width, height = stream.width, stream.height
    require_size(width, height)
    if crop := stream.side_data("Frame Cropping"):  # the FFmpegs that report it also apply it
        width, height = width - crop.crop_left - crop.crop_right, height - crop.crop_top - crop.crop_bottom
    # WebM keeps alpha beside the picture, where only libvpx looks.
    side_alpha = stream.tag("alpha_mode") == "1" and "--enable-libvpx" in build
    decoder = {"vp8": "libvpx", "vp9": "libvpx-vp9"}.get(stream.codec_name) if side_alpha else None
    return SourceVideo(
        stream=stream.index,
        width=width,
        height=height,
        pixel_aspect=pixel_aspect(ratio(stream.sample_aspect_ratio)),
        orientation=_orientation(stream),
        colour=_colour(stream, side_alpha=decoder is not None),
        interlaced="no" if still else _interlacing(stream),
        still=still,
        decoder=decoder,
        decode_cost=DECODE_COSTS.get(stream.codec_name, 1.0),
        scaler="zscale" if "--enable-libzimg" in build else "scale",
        is_cropped=crop is not None,
        codec=stream.codec_name,
        has_b_frames=stream.has_b_frames > 0,
    )


def cropped(video: SourceVideo, crop: Crop) -> SourceVideo:
    left, top = crop.left // 2 * 2, crop.top // 2 * 2  # an odd margin would swap the fields
    margins = left, top, video.width - crop.width - left, video.height - crop.height - top
    aspect = pixel_aspect(crop.pixel_aspect)
    return replace(
        video, width=crop.width, height=crop.height, pixel_aspect=aspect, crop=margins, is_cropped=True
    )


def require_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise UnusableMedia(
            f"The picture is {width}×{height}, and the limit is 8192×8192 pixels, or {MAX_SIDE} on a side."
        )


def pixel_aspect(stated: float) -> float:
    return stated if 0.1 <= stated <= 10 else 1.0


def _orientation(stream: ProbedStream) -> tuple[str, ...]:
    data = stream.side_data("Display Matrix")
    cells = [int(cell) for cell in re.findall(r" (-?\d+)", data.displaymatrix)] if data else []
    if len(cells) != 9:
        return ()
    a, b, _, c, d, *_ = cells
    if abs(a) >= abs(b):  # an odd angle goes to the nearest right one
        return ORIENTATIONS.get((_sign(a), 0, 0, _sign(d)), ())
    return ORIENTATIONS.get((0, _sign(b), _sign(c), 0), ())


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _colour(stream: ProbedStream, *, side_alpha: bool) -> Colour:
    transfer = TRANSFERS.get(stream.color_transfer)
    # Untagged video is read as desktop players read it: by its size.
    high_definition = stream.width >= 1280 or stream.height > 576
    usual = "bt2020" if transfer else "bt709" if high_definition else "bt601"
    rgb = re.search("rgb|bgr|gbr|pal8", stream.pix_fmt)
    return Colour(
        matrix="rgb" if rgb else MATRICES.get(stream.color_space, usual),
        full_range=stream.color_range == "pc" or stream.pix_fmt.startswith("yuvj"),
        transfer=transfer or "sdr",
        gamut=GAMUTS.get(stream.color_primaries, "bt2020" if transfer else "bt709"),
        alpha=side_alpha or bool(re.match("yuva|ya|gbrap|argb|abgr|rgba|bgra|pal8", stream.pix_fmt)),
    )


def _interlacing(stream: ProbedStream) -> Literal["no", "maybe", "flagged", "tff", "bff"]:
    interlaced = stream.field_order in ("tt", "tb", "bb", "bt")
    if stream.codec_name == "dvvideo" or (interlaced and stream.codec_name in FRAME_FLAGGING):
        return "flagged"
    if interlaced:
        return "tff" if stream.field_order in ("tt", "tb") else "bff"
    # A broadcast or disc that opens on a progressive frame may well go on otherwise.
    return "maybe" if stream.codec_name == "mpeg2video" else "no"
