"""Both sides of an order inside this process, on real Redis, storage and FFmpeg."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import patch

import pytest

from media.encode.span_encoder import SpanEncoder
from media.package.segments import Header
from media.plan.spans import Span
from media.planning import make_plan
from models.database import db
from models.queue.state import Encoder, set_encoders, take_lease
from models.schema import migrate
from runtime.services import services, span_huey
from runtime.store import set_up
from storage.base import StorageError
from storage.local import LocalStorage
from tasks.background import encoders
from tasks.background.encoders import EncoderMonitor, LeftoverSweeper
from tasks.encoders import consumer, registry
from tasks.encoders.folder import WorkingFolder
from tasks.encoders.protocol import SILENCE_SECONDS, Build, Report, Ticket
from tasks.encoders.remote import RemoteEncoders
from tests.support.stores import put
from tests.support.streams import packets_of
from tests.support.waiting import wait_for

KEY, SPAN = "videos/one/original", Span(("36p",), 0, 2)


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site("sqlite")
    with patch.dict(os.environ, site.environ(), clear=True):
        services.cache_clear()
        services()
        migrate()
        set_up()
        yield site
    services.cache_clear()
    db.close_all()


@pytest.fixture(scope="module")
def planned(site, long, tmp_path_factory):
    """The clip's plan, and the headers that the worker's own FFmpeg gives it."""
    plan, outputs = make_plan(long, [144]), []
    SpanEncoder(plan, long, SPAN, 1).work(tmp_path_factory.mktemp("own"), outputs.append)
    return plan, {each.rendition: each.configuration for each in outputs if isinstance(each, Header)}


@pytest.fixture
def order(site, planned, long, tmp_path, monkeypatch, caplog):
    """Orders a span. Gives the worker's log, whether the encoder paused, and the slots left on offer."""
    monkeypatch.setattr(consumer, "PAUSE_SECONDS", 0)
    put(site, KEY, long.read_bytes())
    EncoderMonitor().run()
    assert consumer.this_encoder()._check_in()
    with db.connection_context():
        take_lease("worker", 600)
        set_encoders(1, [Encoder("helper", 1, 1)])

    def order(headers=planned[1]):
        lines = []
        with db.connection_context(), ThreadPoolExecutor() as thread:
            helpers = RemoteEncoders(planned[0], KEY, headers, lambda _, line: lines.append(line))
            remote = order.remote = helpers.encoder(SPAN)
            waiting = thread.submit(remote.work, tmp_path, lambda _: None)
            span_huey.execute(wait_for(span_huey.dequeue))
            wait_for(lambda: lines or not site.redis.client.keys("encoders:ticket:*"))
            remote.stop()
            waiting.result()
            return "\n".join(lines), "[encoder]" in caplog.text, helpers.slots()

    yield order
    consumer.this_encoder()._folder.close()
    consumer.this_encoder.cache_clear()
    site.redis.client.flushall()


def test_an_encoder_whose_headers_differ_is_not_used(order):
    log, has_paused, _ = order(headers={"36p": b"another"})
    assert "which would not join" in log and "made a span" not in log and has_paused


def test_an_encoder_whose_disk_has_filled_since_its_last_span_says_so(order, monkeypatch):
    assert "made a span" in order()[0]
    monkeypatch.setattr("runtime.disk.spare_bytes", lambda _: 0)
    log, has_paused, slots = order()
    assert "Its disk needs 40 MB more." in log and has_paused and slots


@pytest.mark.parametrize("fault", ["does not decode", "is not in storage"])
def test_a_fault_of_the_video_is_left_to_the_worker_and_not_held_against_the_encoder(
    site, order, long, fault
):
    data = bytearray(long.read_bytes())
    for time, at, size in packets_of(long, "v"):
        if 1 <= time < 3:
            data[at : at + size] = bytes(size)
    put(site, KEY, data)
    if fault == "is not in storage":
        services().storage.delete(KEY)
    log, has_paused, slots = order()
    assert fault in log and (has_paused, slots) == (False, 0)


def test_nor_is_a_write_that_fails_because_the_worker_has_just_tidied_up(site, order, monkeypatch):
    def put_too_late(_storage, _files):
        order.remote.stop()
        wait_for(lambda: not site.redis.client.keys("encoders:ticket:*"))
        raise StorageError("Could not write to the data folder: No such file or directory.")

    monkeypatch.setattr(LocalStorage, "put", put_too_late)
    assert not order()[1]


def test_the_eta_counts_only_the_cores_that_memory_lets_an_encoder_use(order, monkeypatch):
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: 64)
    monkeypatch.setattr("media.ffmpeg.machine.memory", lambda: 2 * 10**9)
    with closing((encoder := consumer.EncoderProcess())._folder):
        encoder._check_in()
    assert (8, 1) in [(each.cores, each.slots) for each in registry.present()]


def test_the_eta_counts_help_only_while_spans_can_be_handed_out(order, planned):
    with db.connection_context():
        helpers = RemoteEncoders(planned[0], KEY, headers := {}, print)
        assert (helpers.slots(), helpers.helped_seconds) == (0, 0)
        headers |= planned[1]
        assert helpers.slots() == 1 and helpers.helped_seconds > 0


def test_reports_last_for_as_long_as_their_ticket(site):
    (ticket := Ticket()).report(Report("helper"))
    site.redis.client.expire(reports := f"encoders:reports:{ticket.id}", 1)
    ticket.renew()
    assert site.redis.client.ttl(reports) == pytest.approx(SILENCE_SECONDS, abs=2)


def test_an_upgrade_on_disk_does_not_change_the_version_that_runs(tmp_path, monkeypatch):
    running = Build()
    (info := tmp_path / "onereel-99.dist-info").mkdir()
    (info / "METADATA").write_text("Name: onereel\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert Build() == running


def test_a_new_worker_sweeps_up_after_encoders_that_never_return_and_then_stops_looking(site, monkeypatch):
    monkeypatch.setattr(encoders, "REPEAT_SECONDS", 0)
    sweeper = LeftoverSweeper(monitor := EncoderMonitor())

    def swept():
        monitor.run()
        sweeper.run()
        return [path.parent.name for path in site.data.glob("storage/incoming/spans/*/*")]

    with closing(living := WorkingFolder(services().settings)):
        (killed := living.path.with_name("killed")).mkdir()
        killed.with_suffix(".lock").touch()
        Ticket("wanted").renew()
        for ticket in map(Ticket, ("wanted", "lost")):
            put(site, f"{ticket.prefix}0.m4s", b"A segment")
        assert (swept(), killed.exists(), living.path.exists()) == (["wanted"], False, True)
    Ticket("wanted").revoke()
    assert swept() == swept() == []
    put(site, f"{Ticket('unseen').prefix}0.m4s", b"A segment")
    assert swept() == ["unseen"]
