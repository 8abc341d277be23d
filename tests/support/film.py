"""A video with all that a player can offer."""

from tests.support.clips import ffmpeg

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
    ffmpeg(  # A still picture and silence are the quickest to encode.
        "-f lavfi -i smptebars=s=426x240:r=4:d=30 -f lavfi -i anullsrc=d=30:r=8000:cl=mono "
        f"-i {folder}/en.srt -i {folder}/chapters -map 0 -map 1 -map 1 -map 2 -map_chapters 3 "
        "-c:v libx264 -preset ultrafast -pix_fmt yuv422p -c:a pcm_s16le -c:s copy "
        "-metadata:s:a:0 language=eng -metadata:s:a:1 language=fra "
        "-metadata:s:s:0 language=eng",
        folder / "film.mkv",
    )
    video_id = site.upload(folder / "film.mkv", **metadata)
    assert site.finished(video_id)["is_completed"]
    french = f"/api/videos/{video_id}/captions/fr?label=French"
    site.api.put(french, content=CUE.format("En voiture")).raise_for_status()
    return video_id
