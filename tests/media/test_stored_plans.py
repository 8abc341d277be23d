"""Plans that earlier releases stored. Decoding passes over a field that it does not know, without a word."""

import json
from importlib import import_module
from pathlib import Path

import msgspec
import pytest
from peewee import Table

from media.plan import (
    AudioRendition,
    Chapter,
    Colour,
    Period,
    Plan,
    Rung,
    SourceVideo,
    StreamExtent,
    Subtitle,
)
from models.database import db, open_database
from models.schema import migrate, runner

BATCH = import_module("models.migrations.0013_plan_names").BATCH
FIRST_RELEASE = Path(__file__).with_name("stored_plan.json").read_text()  # as 9cc4f0a wrote it
FIRST_RELEASE_PLAN = Plan(
    "matroska",
    SourceVideo(0, 1080, 720, constant_rate=29.98965873836608, scaler="zscale"),
    (30, 1),
    (0, 32),
    (Period(0, 0.067, {0: StreamExtent(0.9670000000000001), 1: StreamExtent(1.0370000000000001)}),),
    (Rung("144p", 216, 144),),
    (AudioRendition("audio0", 1, "Audio", None, 44100),),
    subtitles=(Subtitle(2, "und", "Subtitles"),),
    chapters=(Chapter(0, 1, "Opening"),),
    source_info={"Audio": "ac3"},
)
# Every field that 9491cbf has, and none with its default. Users' words may be those of fields.
EVERY_FIELD = """{
  "container": "flv", "frame_rate": [30000, 1001], "cuts": [0, 60, 150],
  "picture": {
    "stream": 3, "width": 704, "height": 480, "pixel_aspect": 1.25, "turns": ["hflip"],
    "colour": {"matrix": "bt2020", "full_range": true, "transfer": "pq", "gamut": "p3", "alpha": true},
    "interlaced": "tff", "steady_rate": 59.94, "still": true, "decoder": "libvpx", "decode_cost": 1.4,
    "scaler": "zscale", "crop": [2, 4, 6, 8], "is_cropped": true, "varies": true, "codec": "vp8",
    "reorders": true
  },
  "takes": [{"frame": 60, "origin": 1.4, "mid_gop": true, "extents": {"3": {
    "last": 4.9, "window": [500, 9000000000], "preamble": [0, 13], "first": 0.5, "opens": 0.25,
    "aspects": [[0.5, 1.25], [2.0, 0.9]], "ends_early": true
  }}}],
  "rungs": [
    {"name": "480p", "width": 880, "height": 480, "step": 2, "copied": true, "reorder": 3, "leads": true}
  ],
  "sounds": [{
    "name": "audio0", "stream": 1, "label": "Grüße", "language": "de", "sample_rate": 48000, "copied": true,
    "channels": [["FL", 1], ["FR", 2]]
  }],
  "stream_ids": {"3": "v:0"}, "subtitles": [{"stream": 4, "language": "fr", "label": "cuts"}],
  "chapters": [{"start": 0.5, "end": 5.0, "title": "\\"takes\\": 100%"}], "warnings": ["It's late?"],
  "facts": {"picture": "window", "copied": "no"}, "damaged": ["audio"]
}"""
COLOUR = Colour("bt2020", True, "pq", "p3", True)
EXTENT = StreamExtent(4.9, (500, 9000000000), (0, 13), 0.5, 0.25, ((0.5, 1.25), (2.0, 0.9)), True)
EVERY_FIELD_PLAN = Plan(
    "flv",
    SourceVideo(
        *(3, 704, 480, 1.25, ("hflip",), COLOUR, "tff", 59.94, True, "libvpx", 1.4, "zscale"),
        *((2, 4, 6, 8), True, True, "vp8", True),
    ),
    (30000, 1001),
    (0, 60, 150),
    (Period(60, 1.4, {3: EXTENT}, True),),
    (Rung("480p", 880, 480, 2, True, 3),),
    (AudioRendition("audio0", 1, "Grüße", "de", 48000, True, (("FL", 1), ("FR", 2))),),
    {3: "v:0"},
    (Subtitle(4, "fr", "cuts"),),
    (Chapter(0.5, 5.0, '"takes": 100%'),),
    ("It's late?",),
    {"picture": "window", "copied": "no"},
    ("audio",),
)


@pytest.fixture
def upgrade(database_url):
    """Store plans as the last release did, the first as a video's published one, and give them migrated."""

    def upgrade(*plans):
        runner(db.obj).up("0011_search")
        with db.atomic():
            db.execute_sql("INSERT INTO videos (id, stream_id) VALUES ('v', '0000')")
            streams = Table("streams").bind(db.obj)
            row = {"video_id": "v", "is_draft": False, "fingerprint": "", "variants": "[]"}
            for number, plan in enumerate(plans):
                values = row | {"id": f"{number:04}", "plan": plan}
                streams.insert({streams.c[name]: value for name, value in values.items()}).execute()
        db.close()
        migrate()
        return [plan for (plan,) in db.execute_sql("SELECT plan FROM streams ORDER BY id")]

    open_database(database_url)
    yield upgrade
    db.close_all()


def test_every_value_of_a_stored_plan_comes_through(upgrade):
    no_plans = ["", "{}", "[]", "null", '{"rungs":[7],"video":null}', "{cut off"]
    first, *others = upgrade(FIRST_RELEASE, *no_plans, *[EVERY_FIELD] * (2 * BATCH))
    assert msgspec.json.decode(first, type=Plan) == FIRST_RELEASE_PLAN
    assert others[: len(no_plans)] == no_plans
    (full,) = set(others[len(no_plans) :])
    assert msgspec.json.decode(full, type=Plan) == EVERY_FIELD_PLAN
    assert [json.loads(info) for (info,) in db.execute_sql("SELECT info FROM sources")] == [{"Audio": "ac3"}]
