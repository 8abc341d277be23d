import re
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from media.thumbnails.storyboard import make_storyboard
from tests.support.streams import BITS, numbered

CUE = r"00:(\d\d):([\d.]+) --> 00:(\d\d):([\d.]+)\n(\S+)#xywh=(\d+),(\d+),(\d+),(\d+)"


@pytest.mark.parametrize("seconds", [30, 200])
def test_thumbnails_cover_the_video_and_show_their_own_moments(make, publish, tmp_path, seconds):
    stream = publish(make(f"{numbered(seconds, 10)} -c:v libx264 -preset ultrafast -pix_fmt yuv444p"))
    out = tmp_path / "out"
    make_storyboard(stream.plan, stream.fetch, out)
    cues = re.findall(CUE, (out / "storyboard.vtt").read_text())
    spans = [(60 * int(cue[0]) + float(cue[1]), 60 * int(cue[2]) + float(cue[3])) for cue in cues]
    assert len(cues) >= 30
    assert (spans[0][0], spans[-1][1]) == (0, seconds)
    assert all(earlier[1] == later[0] for earlier, later in pairwise(spans))
    assert {path.name for path in out.iterdir()} == {"storyboard.vtt", *(cue[4] for cue in cues)}
    for (start, _), cue in zip(spans, cues, strict=True):
        x, y, width, height = map(int, cue[5:])
        with Image.open(out / cue[4]) as sprite:
            tile = (
                sprite.crop((x, y, x + width, y + height))
                .convert("L")
                .resize((BITS, 1), Image.Resampling.BOX)
            )
        assert (np.asarray(tile)[0] > 128) @ (1 << np.arange(BITS)) == round(start * 10)
