"""Cut connections, killed processes and services that go away, with two web processes, on each storage."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from tests.support.servers import stopped
from tests.support.tus import MIB, Tus, noise, pieces_left, status_on
from tests.support.waiting import free_port, wait_for

DATA = noise(20 * MIB)


@pytest.fixture(scope="module", params=["local", "s3"])
def cluster(request, make_module_site):
    site = make_module_site(bucket=request.param == "s3")
    s3, web, other_port = site.s3, site.start("web"), free_port()
    # With S3 they share no disk.
    site.start("web", PORT=other_port, ONEREEL_DATA_DIR=site.folder / "other" if s3 else site.data)
    yield SimpleNamespace(site=site, s3=s3, web=web, tus=Tus(site), other=Tus(site, other_port))
    assert "Traceback" not in site.log


def kill_and_restart(cluster):
    cluster.web.kill()
    cluster.web.wait()
    cluster.web = cluster.site.start("web")


def complete(tus, upload_id, at_least, data=DATA):
    offset = tus.offset(upload_id)
    assert offset >= at_least
    tus.send(upload_id, offset, data[offset:])
    assert tus.videos(upload_id) == [("queued", len(data))]
    assert tus.original(upload_id) == data


def test_a_cut_connection_keeps_what_arrived(cluster):
    upload_id = cluster.tus.create(len(DATA))
    cluster.tus.begin_patch(upload_id, 0, len(DATA), DATA[: 11 * MIB]).close()
    cluster.tus.wait_until_recorded(upload_id, 10 * MIB)
    complete(cluster.other, upload_id, at_least=10 * MIB)
    assert not pieces_left(cluster.site, upload_id, cluster.s3)


def test_a_cut_request_with_a_checksum_keeps_nothing(cluster):
    upload_id = cluster.tus.create(len(DATA))
    cluster.tus.begin_patch(upload_id, 0, len(DATA), bytes(9 * MIB), {"Upload-Checksum": "md5 AAAA"}).close()
    assert cluster.tus.offset(upload_id) == 0
    complete(cluster.tus, upload_id, at_least=0)


@pytest.mark.parametrize("resumer", ["tus", "other"], ids=["same process", "other process"])
def test_a_resume_takes_over_from_a_connection_that_hangs(cluster, resumer):
    upload_id = cluster.tus.create(len(DATA))
    with cluster.tus.begin_patch(upload_id, 0, len(DATA), DATA[: 9 * MIB]) as hanging:
        cluster.tus.wait_until_recorded(upload_id, 8 * MIB)
        complete(getattr(cluster, resumer), upload_id, at_least=8 * MIB)
        assert status_on(hanging) == 409


def test_a_killed_process_loses_no_acknowledged_byte_and_no_finished_upload(cluster):
    tus = cluster.tus
    tus.send(acknowledged := tus.create(len(DATA)), 0, DATA[:1234567])
    # As if the process had died between recording the last byte and making the video.
    tus.send(whole := tus.create(None), 0, b"abc")
    streaming = tus.create(len(DATA))
    with tus.begin_patch(streaming, 0, len(DATA), DATA[: 9 * MIB]):
        tus.wait_until_recorded(streaming, 8 * MIB)
        cluster.site.sql("UPDATE uploads SET length = 3 WHERE id = %s", whole)
        kill_and_restart(cluster)
    assert wait_for(lambda: tus.videos(whole)) == [("queued", 3)]
    assert tus.original(whole) == b"abc"
    complete(tus, acknowledged, at_least=1234567)
    complete(tus, streaming, at_least=8 * MIB)


def test_racing_requests_finish_an_upload_once_before_any_reports_it_complete(cluster):
    cluster.tus.send(upload_id := cluster.tus.create(None), 0, b"abc")
    cluster.site.sql("UPDATE uploads SET length = 3 WHERE id = %s", upload_id)

    def ask(tus):
        return tus.offset(upload_id), tus.videos(upload_id)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(ask, [cluster.tus, cluster.other] * 3)) == [(3, [("queued", 3)])] * 6
    assert cluster.tus.original(upload_id) == b"abc"
    assert cluster.site.log.count(f"Received 3 bytes for video_id: {upload_id}") == 1


def test_a_creation_that_is_cut_leaves_nothing(cluster):
    with cluster.tus.begin("POST /uploads", len(DATA), DATA[: 9 * MIB], {"Upload-Length": len(DATA)}):
        query = "SELECT id FROM uploads WHERE state = 'receiving' AND received > 0"
        [(upload_id,)] = wait_for(lambda: cluster.site.sql(query))
        # If its process were killed now, the upload would go within a minute and not in a week.
        assert cluster.site.sql(f"{query} AND expires_at < now() + interval '1 minute'")
    wait_for(lambda: not cluster.site.redis.client.zcard("uploads:slots"))
    wait_for(lambda: not pieces_left(cluster.site, upload_id, cluster.s3))


def test_an_upload_whose_pieces_are_lost_starts_over_and_is_never_wrong(cluster):
    cluster.tus.send(upload_id := cluster.tus.create(6), 0, b"abc")
    [piece] = pieces_left(cluster.site, upload_id, cluster.s3)
    if cluster.s3:
        cluster.s3.client.delete_object(Bucket=cluster.site.env["S3_BUCKET"], Key=piece)
    else:
        piece.unlink()
    assert cluster.tus.patch(upload_id, 3, b"def").status_code == 409
    complete(cluster.tus, upload_id, at_least=0, data=b"abcdef")


def test_while_the_database_is_away_clients_are_told_to_wait_and_not_to_start_over(cluster, postgres):
    tus = cluster.tus
    tus.send(upload_id := tus.create(6), 0, b"abc")
    with stopped(postgres):
        head, patch = tus.head(upload_id), tus.patch(upload_id, 3, b"def")
    assert (head.status_code, patch.status_code) == (423, 503)
    assert head.headers["Retry-After"] and patch.headers["Retry-After"]
    wait_for(lambda: cluster.other.head(upload_id).is_success)
    complete(tus, upload_id, at_least=3, data=b"abcdef")


def test_eight_uploads_at_once_are_not_held_in_memory(cluster):
    def upload(_):
        cluster.tus.send(cluster.tus.create(len(DATA)), 0, DATA)

    process = psutil.Process(cluster.web.pid)
    before = process.memory_info().rss
    with ThreadPoolExecutor(8) as threads:
        uploads = [threads.submit(upload, n) for n in range(8)]
        samples = []
        wait_for(
            lambda: samples.append(process.memory_info().rss) or all(upload.done() for upload in uploads)
        )
    assert [upload.exception() for upload in uploads] == [None] * 8
    assert max(samples) - before < 8 * len(DATA) * 0.6
