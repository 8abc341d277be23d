"""The source, described for its owner."""

from fractions import Fraction

from media.plan import Picture
from media.plan.timeline import clock
from media.source.probe import Probe
from media.source.tracks import Tracks


def describe(
    header: Probe, tracks: Tracks, picture: Picture, rate: Fraction, duration: float, size: int
) -> dict[str, str]:
    facts = {
        "Container": header.format.format_long_name or header.container,
        "Duration": clock(duration),
        "Bit rate": f"{8 * size / duration / 1e6:.2f} Mb/s",
    }
    if video := tracks.video:
        colour = picture.colour
        traits = {
            "rotated or mirrored": picture.turns,
            "cropped": picture.is_cropped,
            "non-square pixels": picture.pixel_aspect != 1,
            "interlaced": picture.interlaced not in ("no", "maybe"),
            f"HDR ({colour.transfer.upper()})": colour.transfer != "sdr",
            "Dolby Vision": video.side_data("DOVI"),
            "full range": colour.full_range,
            "alpha": colour.alpha,
        }
        facts["Video"] = f"{video.codec_name} {video.profile}".strip() + f", {video.pix_fmt}"
        facts["Picture"] = ", ".join([f"{video.width}×{video.height}", *filter(traits.get, traits)])
        facts["Frame rate"] = f"{float(rate):.5g} fps"
    sounds = [
        f"{stream.codec_name}, {stream.channels * len(recording)} ch, {stream.sample_rate / 1000:g} kHz"
        for stream, recording in zip(tracks.audio, tracks.recordings, strict=True)
    ]
    return facts | {"Audio": "; ".join(sounds) or "none"}
