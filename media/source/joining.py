"""Putting an upload's parts on one timeline, in the first part's tracks."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from media.errors import UnusableMedia
from media.plan import Take
from media.plan.timeline import MAX_HOURS, clock, lay_out
from media.source.packet_scan import Survey
from media.source.picture import PLAIN, read_picture
from media.source.tracks import TEXT_SUBTITLES, Tracks, choose_tracks, stream_specifiers
from media.source.truncation import shortfall


class Part(Struct, frozen=True):
    survey: Survey
    tracks: Tracks
    specifiers: dict[int, str]

    @property
    def makeup(self) -> list[object]:
        """What must agree for parts to play as one: the main codecs, and the picture's corrections."""
        codecs = [(self.specifiers[each.index], each.codec_name) for each in self.tracks.timed[:2]]
        picture = read_picture(self.tracks.video, build="") if self.tracks.video else PLAIN
        return [codecs, picture.turns, picture.interlaced, picture.colour.transfer, picture.colour.full_range]


def matching_parts(surveys: Sequence[Survey]) -> list[Part]:
    """The first that can be played, and those after it for as long as they are like it."""
    parts, refusals = [], []
    for survey in surveys:
        try:
            tracks = choose_tracks(survey.header, survey.packet_counts)
        except UnusableMedia as refusal:
            refusals.append(refusal)
        else:
            parts.append(Part(survey, tracks, stream_specifiers(survey.header, is_joined=len(surveys) > 1)))
    if not parts:
        raise refusals[0]
    return list(takewhile(lambda part: part.makeup == parts[0].makeup, parts))


def join_parts(
    parts: Sequence[Part], surveys: Sequence[Survey], rate: Fraction
) -> tuple[tuple[Take, ...], int, list[str]]:
    """The takes, the timeline's length in frames, and a warning for each way in which it falls short."""
    takes: list[Take] = []
    frames, warnings = 0, []
    for part in parts:
        own, end = lay_out(part.survey, part.tracks, rate, frames)
        takes += (_in_tracks_of(parts[0], part, take) for take in own)
        if cut_short := shortfall(part.survey, part.tracks, float((end - frames) / rate)):
            warnings.append(
                cut_short if len(surveys) == 1 else f"{cut_short} That is one of its joined parts."
            )
        if len(part.tracks.audio) > len(parts[0].tracks.audio):
            warnings.append("An audio track that only a later part of the file has was left out.")
        frames = end
    kept = float(frames / rate)
    if kept > MAX_HOURS * 3600:
        raise UnusableMedia(f"This video lasts {clock(kept)}, and the limit is {MAX_HOURS} hours.")
    if len(parts) < len(surveys):
        used = [part.survey for part in parts]
        lost = sum(survey.length for survey in surveys if survey not in used)
        whole = f"It lasts {clock(kept + lost)}" if lost else "One of them cannot be read"
        warnings.append(
            "The file joins recordings that cannot play as one. "
            f"{whole}, and only {clock(kept)} of it was kept."
        )
    return tuple(takes), frames, list(dict.fromkeys(warnings))


def _in_tracks_of(first: Part, part: Part, take: Take) -> Take:
    """With its extents under the first part's stream numbers. Subtitles lie where the leading track does."""
    texts = (each.index for each in part.survey.header.streams if each.codec_name in TEXT_SUBTITLES)
    own = take.extents | dict.fromkeys(texts, take.extents[part.tracks.timed[0].index])
    numbers = {specifier: stream for stream, specifier in first.specifiers.items()}
    extents = {numbers[part.specifiers[at]]: own[at] for at in own if part.specifiers[at] in numbers}
    return replace(take, extents=extents)
