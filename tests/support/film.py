"""A video with all that a player can offer."""

from tests.support.clips import ffmpeg, make_clip

CHAPTERS = """;FFMETADATA1
[CHAPTER]
TIMEBASE=1/1
START=0
END=12
title=Leaving
[CHAPTER]
TIMEBASE=1/1
START=12
END=30
title=<i>Fish</i> & chips
"""
CUE = "1\n00:00:00,000 --> 00:00:30,000\n{}\n"
# For `Visitor.until`: the text of whichever captions are on.
CAPTION = "[...video.textTracks].filter((t) => t.mode === 'showing').map((t) => t.cues?.[0]?.text).join()"


def add_film(site, folder, **metadata):
    """30 seconds, with two sound tracks, English and French captions, and chapters. Gives its ID."""
    (folder / "chapters").write_text(CHAPTERS)
    (folder / "en.srt").write_text(CUE.format("All aboard"))
    clip = make_clip(folder / "clip.mp4", seconds=30, size="426x240", rate=4)
    ffmpeg(
        f"-i {clip} -i {folder}/en.srt -i {folder}/chapters -map 0:v -map 0:a -map 0:a -map 1 "
        "-map_chapters 2 -c copy -metadata:s:a:0 language=eng -metadata:s:a:1 language=fra "
        "-metadata:s:s:0 language=eng",
        folder / "film.mkv",
    )
    video_id = site.upload(folder / "film.mkv", **metadata)
    assert site.finished(video_id)["is_completed"]
    french = f"/api/videos/{video_id}/captions/fr?label=French"
    site.api.put(french, content=CUE.format("En voiture")).raise_for_status()
    return video_id
