import json

from runtime.viewers import CHANNEL
from tests.support.waiting import wait_for


def seek_to_the_end(rig, video_id):
    """Ask for the last segment as the web app would, until it is stored with a hole before it."""
    query = "SELECT id, plan FROM streams WHERE video_id = %s"
    [(stream_id, text)] = wait_for(lambda: rig.site.sql(query, video_id), what="a plan")
    plan = json.loads(text)
    rung, last = plan["rungs"][0]["name"], len(plan["boundaries"]) - 2

    def is_stored():
        rig.site.redis.client.publish(CHANNEL, json.dumps(["rig", [[stream_id, rung, last]]]))
        return any(path.stem == str(last) for path in rig.segments(video_id))

    wait_for(is_stored, what="the last segment")
    assert len(rig.segments(video_id)) <= last
