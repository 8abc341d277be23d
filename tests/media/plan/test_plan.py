import json
from pathlib import Path

import msgspec

from media.plan import Plan


def test_a_stored_plan_still_reads_with_every_field():
    """The file stands for plans in users' databases: change it only along with a migration."""
    stored = (Path(__file__).parents[1] / "stored_plan.json").read_bytes()
    plan = msgspec.json.decode(stored, type=Plan)
    assert json.loads(stored).keys() <= set(Plan.__struct_fields__)
    assert [rendition.name for rendition in plan.renditions] == ["144p", "audio0"]
    assert (plan.width, plan.height, plan.chapters[0].title) == (216, 144, "Opening")
