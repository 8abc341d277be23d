"""Which of a file's streams a viewer gets, and what they are called."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count

from msgspec import Struct

from media.errors import UnusableMedia
from media.ffmpeg.inputs import DISCONTINUOUS
from media.plan import Subtitle
from media.source.channels import ChannelGroup, group_channels
from media.source.probe import NOT_A_VIDEO, STILL_PICTURE, Probe, ProbedStream

MAX_AUDIO_TRACKS = 16
MAX_SUBTITLES = 64
TEXT_SUBTITLES = {"subrip", "srt", "ass", "ssa", "mov_text", "webvtt", "text", "eia_608"}
BITMAP_SUBTITLES = {"hdmv_pgs_subtitle", "dvd_subtitle", "dvb_subtitle", "xsub"}
NO_PACKETS = "This recording is unfinished: it has no picture or sound."


class Tracks(Struct, frozen=True):
    video: ProbedStream | None
    cover: ProbedStream | None
    channel_groups: tuple[ChannelGroup, ...]  # the default first
    warnings: tuple[str, ...]

    @property
    def audio(self) -> tuple[ProbedStream, ...]:
        """The stream that each audio track is timed and named by."""
        return tuple(next(iter(group.values())) for group in self.channel_groups)

    @property
    def timed(self) -> tuple[ProbedStream, ...]:
        """The streams that make the timeline, the primary one first."""
        return (self.video, *self.audio) if self.video else self.audio


def choose_tracks(probe: Probe, packets: Mapping[int, int]) -> Tracks:
    """`packets` says how many each stream was seen to have: headers also list empty tracks."""
    if probe.format.tag("major_brand") in ("heic", "heix", "mif1", "avif"):
        raise UnusableMedia(STILL_PICTURE)
    media = [stream for stream in probe.streams if stream.codec_type in ("video", "audio")]
    keyed = any("Encryption" in data.side_data_type for each in probe.packets for data in each.side_data_list)
    if keyed or "DRM protected" in probe.log or any(_encrypted(stream) for stream in media):
        raise UnusableMedia("This file is encrypted (copy-protected). Upload an unprotected copy.")
    present = [stream for stream in media if packets.get(stream.index)]
    video_streams = [stream for stream in present if stream.codec_type == "video"]
    covers = [stream for stream in video_streams if stream.flagged("attached_pic", "timed_thumbnails")]
    videos = [stream for stream in video_streams if stream not in covers]
    videos = [stream for stream in videos if packets[stream.index] > 1] or videos
    audios = [stream for stream in present if stream.codec_type == "audio"]

    video = max(filter(is_decodable, videos), key=_rank, default=None)
    audio = group_channels(list(filter(is_decodable, audios)), probe.container)
    audio.sort(key=lambda group: not any(stream.flagged("default") for stream in group.values()))
    if not video and (videos or not audio):
        if unusable := videos or audios:
            raise UnusableMedia(_why_undecodable(unusable[0]), probe.log)
        raise UnusableMedia(NO_PACKETS if media else NOT_A_VIDEO)

    warnings = [f"{_why_undecodable(each)} It was left out." for each in audios if not is_decodable(each)]
    if len(audio) > MAX_AUDIO_TRACKS:
        warnings.append(f"Only the first {MAX_AUDIO_TRACKS} of {len(audio)} audio tracks were kept.")
    if any(stream.codec_name in BITMAP_SUBTITLES for stream in probe.streams):
        warnings.append("Subtitles stored as pictures (bitmaps) were left out. Add them as a caption file.")
    cover = None if video else next(filter(is_decodable, covers), None)
    return Tracks(video, cover, tuple(audio[:MAX_AUDIO_TRACKS]), tuple(dict.fromkeys(warnings)))


def stream_specifiers(header: Probe, *, is_joined: bool) -> dict[int, str]:
    """How FFmpeg finds each stream in any byte range of the file, or its like in the file's other parts."""
    seen = Counter[str]()
    specifiers = {}
    for stream in header.streams:
        if kind := {"video": "v", "audio": "a", "subtitle": "s"}.get(stream.codec_type):
            has_id = header.container in DISCONTINUOUS and stream.id and not is_joined
            specifiers[stream.index] = f"i:{stream.id}" if has_id else f"{kind}:{seen[kind]}"
            seen[kind] += 1
    return specifiers


def _rank(stream: ProbedStream) -> tuple[bool, bool, int]:
    return not stream.flagged("still_image"), stream.flagged("default"), stream.width * stream.height


def _encrypted(stream: ProbedStream) -> bool:
    return (
        stream.codec_tag_string in ("encv", "enca", "drmi", "drms", "aavd")
        or bool(stream.tag("enc_key_id"))
        or stream.side_data("Encryption") is not None
    )


def _lacks_base_layer(stream: ProbedStream) -> bool:
    dolby = stream.side_data("DOVI")
    return dolby is not None and dolby.dv_profile in (5, 10, 20) and not dolby.dv_bl_signal_compatibility_id


def is_decodable(stream: ProbedStream) -> bool:
    """ffprobe learns these by opening a decoder."""
    if stream.codec_type == "audio":
        return bool(stream.codec_name and stream.sample_fmt and stream.channels and stream.sample_rate)
    return bool(stream.codec_name and stream.pix_fmt and stream.width) and not _lacks_base_layer(stream)


def _why_undecodable(stream: ProbedStream) -> str:
    track = "The video" if stream.codec_type == "video" else "An audio track"
    if _lacks_base_layer(stream):
        return (
            "The video's codec is a kind of Dolby Vision that this server's FFmpeg cannot decode to true "
            "colours. Export it as HDR10, HLG or SDR."
        )
    if stream.codec_name:
        return f"{track} is damaged, or in a codec that this server's FFmpeg lacks ({stream.codec_name})."
    return f"{track} is in a codec that this server's FFmpeg lacks ({stream.codec_tag_string})."


def name_track(stream: ProbedStream, fallback: str) -> tuple[str | None, str]:
    """A stream's BCP 47 language, if it states one, and its label for a menu."""
    language, name = None, fallback
    if (stated := stream.tag("language")) not in ("", "und"):
        import langcodes  # slow to import, and most videos state no language

        if langcodes.tag_is_valid(stated):
            language = langcodes.standardize_tag(stated)
            name = langcodes.Language.get(language).display_name()
    return language, stream.tag("title") or name


def choose_subtitles(streams: Sequence[ProbedStream]) -> tuple[Subtitle, ...]:
    chosen: dict[str, Subtitle] = {}
    texts = [stream for stream in streams if stream.codec_name in TEXT_SUBTITLES][:MAX_SUBTITLES]
    for stream in sorted(texts, key=lambda stream: stream.flagged("forced", "hearing_impaired")):
        stated, label = name_track(stream, "Subtitles")
        language = free_language(stated, chosen)
        labels = (label, *(f"{label} {repeat}" for repeat in range(2, MAX_SUBTITLES + 1)))
        label = next(each for each in labels if all(each != other.label for other in chosen.values()))
        chosen[language] = Subtitle(stream.index, language, label)
    return tuple(chosen.values())


def free_language(stated: str | None, taken: Collection[str]) -> str:
    """A video has one caption for each language, so repeats get a private-use subtag."""
    tags = (f"{stated or 'und'}-x-{repeat}" for repeat in count(2))
    return next(tag for tag in chain([stated or "und"], tags) if tag not in taken)
