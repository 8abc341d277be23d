"""The benchmarks still run against the product, and what they report can tell good from bad."""

from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from bench.batch import BARS, draw
from bench.ladder import ladder
from bench.quality import Judge
from media.planning import make_plan
from tests.support.clips import ffmpeg, make_clip


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("bench") / "pattern.mp4", seconds=1, size="256x144")


def test_the_ladder_is_measured_against_the_baselines(clip):
    result = CliRunner().invoke(ladder, [str(clip), "--rounds=1"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    speed, means, quality = (table.splitlines()[2:] for table in result.output.strip().split("\n\n"))
    assert speed[0].startswith("| pattern | neither | ")
    assert [row.split(" | ")[1] for row in means] == ["1"] * 4
    assert float(quality[0].split(" | ")[1].split()[0]) > 80


def test_the_judge_compares_each_frame_with_its_own_source_frame(clip, tmp_path):
    judge = Judge(clip, make_plan(clip, (144,)), samples=3, folder=tmp_path)

    def score(filters):
        ffmpeg(f"-i {clip} -an -vf {filters} -c:v libx264 -preset ultrafast -qp 0", tmp_path / "rung.mp4")
        return judge.score(tmp_path / "rung.mp4")

    same, halved = score("format=yuv420p"), score("framestep=2,format=yuv420p")
    assert list(same.by_frame) == [0, 7, 14, 21]
    assert same.mean() > 97
    assert halved.mean(step=2) == same.mean(step=2)
    assert halved.mean() < same.mean() - 5


def test_the_chart_draws_bars_to_scale_and_names_as_text():
    chart = ElementTree.fromstring(draw({"a <b> & c": (1.0, 2.0)}))
    assert "a <b> & c" in chart.itertext()
    assert [int(bar.get("width")) for bar in chart.findall("{*}rect")[-2:]] == [BARS / 2, BARS]
