"""The source, described for its owner."""

from fractions import Fraction

from media.plan import SourceVideo
from media.plan.timeline import as_clock
from media.source.probe import Probe
from media.source.tracks import Tracks


def describe(
    header: Probe, tracks: Tracks, video: SourceVideo, rate: Fraction, duration: float, size: int
) -> dict[str, str]:
    info = {
        "Container": header.format.format_long_name or header.container,
        "Duration": as_clock(duration),
        "Bit rate": f"{8 * size / duration / 1e6:.2f} Mb/s",
    }
    if stream := tracks.video:
        colour = video.colour
        traits = {
            "rotated or mirrored": video.orientation,
            "cropped": video.is_cropped,
            "non-square pixels": video.pixel_aspect != 1,
            "interlaced": video.interlaced not in ("no", "maybe"),
            f"HDR ({colour.transfer.upper()})": colour.transfer != "sdr",
            "Dolby Vision": stream.side_data("DOVI"),
            "full range": colour.full_range,
            "alpha": colour.alpha,
        }
        info["Video"] = f"{stream.codec_name} {stream.profile}".strip() + f", {stream.pix_fmt}"
        info["Picture"] = ", ".join([f"{stream.width}×{stream.height}", *filter(traits.get, traits)])
        info["Frame rate"] = f"{float(rate):.5g} fps"
    audio = [
        f"{stream.codec_name}, {stream.channels * len(group)} ch, {stream.sample_rate / 1000:g} kHz"
        for stream, group in zip(tracks.audio, tracks.channel_groups, strict=True)
    ]
    return info | {"Audio": "; ".join(audio) or "none"}
