import numpy as np
import pytest
from PIL import Image

from media.thumbnails.poster import make_poster


@pytest.mark.parametrize("black", ["lt(t,3)", "not(between(t,10.9,11.3))"])
def test_the_poster_is_not_a_black_frame(make, publish, tmp_path, black):
    source = make(
        f"-f lavfi -i \"testsrc2=s=128x72:r=10:d=12,drawbox=c=black:t=fill:enable='{black}'\"", "avi"
    )
    stream = publish(source)
    make_poster(stream.plan, stream.fetch, tmp_path / "out")
    with Image.open(tmp_path / "out" / "poster.jpg") as poster:
        assert poster.size == (128, 72)
        assert np.asarray(poster).mean() > 80
