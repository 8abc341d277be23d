"""Sample indexes come with a new stream, and are made for an older one once it may be downloaded."""

from tests.support.downloads import add_downloadable
from tests.support.library import store
from tests.support.waiting import wait_for


def indexes(site, video_id):
    return {path.parent.name: path.read_bytes() for path in site.stored(video_id).glob("*/*/samples.idx")}


def is_indexed(site, video_id):
    return bool(site.sql("SELECT 1 FROM streams WHERE video_id = %s AND is_indexed", video_id))


def test_new_resumed_and_older_streams(rig, short, long):
    site = rig.site
    damaged, stream_id, _ = add_downloadable(site)
    store(site, damaged, f"{stream_id}/144p/1.m4s", b"")
    (older, *_), (closed, *_) = add_downloadable(site), add_downloadable(site, downloadable=False)
    resumed, new = rig.begin(long, short)
    rig.stop_worker()
    rig.full_speed()
    rig.start_worker()
    rig.completes(resumed)
    rig.completes(new)
    assert (is_indexed(site, resumed), indexes(site, resumed)) == (False, {})
    assert is_indexed(site, new)
    from_the_encode = indexes(site, new)
    assert list(from_the_encode) == ["36p"]

    next(site.stored(new).glob("*/*/samples.idx")).unlink()
    site.sql("UPDATE streams SET is_indexed = FALSE WHERE video_id = %s", new)
    site.sql("UPDATE videos SET downloadable = TRUE WHERE id IN (%s, %s)", resumed, new)
    wait_for(lambda: all(is_indexed(site, each) for each in (resumed, new, older)))
    assert indexes(site, new) == from_the_encode
    assert indexes(site, older).keys() == {"180p", "144p", "audio0"}
    assert indexes(site, closed) == {}
    wait_for(lambda: f"{stream_id}/144p/ cannot be indexed" in site.log)
    assert not is_indexed(site, damaged)
