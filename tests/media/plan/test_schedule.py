"""Which spans run, tried on a simulated clock."""

import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from media.plan import AudioRendition, Period, Plan, SourceVideo
from media.plan.checkpoint import Checkpoint
from media.plan.demand import Demand
from media.plan.ladder import build_ladder
from media.plan.passthrough import without_passthrough
from media.plan.preview import preview_renditions
from media.plan.schedule import Schedule
from media.plan.spans import work_of

TICK, LAUNCH = 0.1, 0.6


def plan_for(width=1920, height=1080, seconds=120, rate=30, container="mov", **video):
    video = SourceVideo(0, width, height, **video)
    track = AudioRendition("audio0", 1, "Audio", None, 48000, seeks_by="frame")
    rungs, periods = build_ladder(video, (1440, 1080, 720, 480, 360, 144), rate), (Period(0, 0, {}),)
    return without_passthrough(
        Plan(container, video, (rate, 1), (0, seconds * rate), periods, rungs, (track,))
    )


class Server:
    """With a core for each slot, which viewers' spans take first. Encoders that are `hung` get nowhere."""

    def __init__(self, plan, slots=2, remote=0, slowness=1.2, stored=()):
        self.plan, self.remote, self.slowness, self.hung = plan, remote, slowness, False
        self.checkpoint = Checkpoint(plan, stored)
        self.schedule, self.demand = Schedule(self.checkpoint, slots, slots, 0), Demand(self.checkpoint)
        self.slots, self.done, self.made_at = slots, Counter(), {}
        self.now, self.made, self.decodes = 0, [], Counter()

    def run(self, asked=tuple):
        while not self.checkpoint.is_done:
            assert self.now < 100 * self.plan.work + 100
            self.schedule.update(self.demand.wants(asked(), self.now), self.remote, self.now)
            here = [each.span for each in self.schedule.running if not each.is_remote]
            for one, other in permutations(here, 2):
                assert not any(one.covers(name, other.start) for name in other.renditions)
            self.now += TICK
            for each in list(self.schedule.running):
                if each in self.schedule.running and not (each.is_remote and self.hung):
                    self._advance(each)
        return self.now

    def _cores_of(self, assignment):
        if assignment.is_remote or assignment.span.renditions == ("audio0",):
            return 1
        if assignment in self.schedule.frozen:
            return 0
        first = sum(
            each.is_for_viewer and each.span.renditions != ("audio0",) for each in self.schedule.running
        )
        return self.slots * (0.9 if assignment.is_for_viewer else 0.1) / first if first else 1

    def _advance(self, assignment):
        names, number = assignment.span.renditions, assignment.span.start
        self.done[assignment, number] += TICK * self._cores_of(assignment)
        work = self.slowness * work_of(self.plan, names, number, number + 1)
        if self.done[assignment, number] >= work + (0 if assignment.is_warm else LAUNCH):
            self.decodes[number] += names != ("audio0",)
            for name in names:
                self.made.append((name, number))
                self.made_at[name, number] = self.now
                self.checkpoint.add(name, range(number, number + 1))
                self.demand.note_stored(name, number, self.now)
            self.schedule.note_made(assignment, self.now)


class Viewer:
    """Asks for each segment as soon as it has the one before, and counts the time that it stands still."""

    def __init__(self, server, rung="720p", number=0, arrives=0.5):
        self.server, self.rung, self.number, self.arrives = server, rung, number, arrives
        self.runs_out, self.waited, self.stalled = None, None, 0

    def __call__(self):
        now, plan = self.server.now, self.server.plan
        while now >= self.arrives and self.number < plan.segment_count:
            if lacking := [
                (name, self.number)
                for name in (self.rung, "audio0")
                if self.server.checkpoint.lacks(name, self.number)
            ]:
                return lacking
            if self.runs_out is None:
                self.waited, self.runs_out = now - self.arrives, now
            self.stalled += max(0, now - self.runs_out)
            self.runs_out = max(now, self.runs_out) + plan.segment_seconds(plan.rungs[0], self.number)
            self.number += 1
        return []


@pytest.mark.parametrize(
    ("plan", "cores", "best"),
    [
        (plan_for(), 2, "720p"),
        (plan_for(rate=60), 2, "720p"),
        (plan_for(), 4, "1080p"),
        (plan_for(1280, 720), 2, "720p"),
        (plan_for(3840, 2160, decode_cost=2), 2, "720p"),
        (plan_for(rate=60), 1, "360p"),
    ],
)
def test_a_preview_has_the_rungs_that_can_be_made_as_they_are_watched(plan, cores, best):
    names = [each.name for each in plan.renditions]
    assert preview_renditions(plan, cores) == names[names.index(best) :]


def test_beside_a_copy_a_preview_has_no_rung_that_would_keep_a_viewer_waiting():
    plan = plan_for()
    rungs = (replace(plan.rungs[0], passthrough=True), *plan.rungs[1:])
    plan = replace(plan, rungs=rungs, boundaries=tuple(range(0, plan.frames + 1, 300)))
    assert preview_renditions(plan, 2) == ["1080p", "144p", "audio0"]
    assert preview_renditions(replace(plan, boundaries=tuple(range(0, plan.frames + 1, 60))), 2)[1] == "720p"


@pytest.mark.parametrize(("slowness", "cost"), [(1, 1.07), (1.5, 1.15), (2, 1.3)])
@pytest.mark.parametrize("number", [0, 20])
def test_a_viewer_starts_soon_never_stalls_and_costs_little(slowness, cost, number):
    server = Server(plan_for(seconds=240), slowness=slowness)
    seconds = server.run(viewer := Viewer(server, number=number))
    assert viewer.waited < 3 and viewer.stalled < 2 * TICK
    assert seconds < cost * Server(server.plan, slowness=slowness).run()


@pytest.mark.parametrize(("viewers", "stay"), [(200, 9), (200, 0.5), (1, 0.3), (1, 2), (1, 4), (3, 3)])
@pytest.mark.parametrize("seconds", [20, 100])
def test_no_seeking_doubles_the_time_or_makes_a_segment_twice(viewers, stay, seconds):
    server = Server(plan := plan_for(seconds=seconds))

    def asked():
        dice = random.Random(int(server.now / stay))
        return {
            (dice.choice(plan.renditions).name, dice.randrange(plan.segment_count)) for _ in range(viewers)
        }

    assert server.run(asked) < 2 * Server(plan).run()
    assert len(server.made) == len(set(server.made))
    assert max(server.decodes.values()) <= 2


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.randoms(), st.integers(1, 4), st.integers(0, 3))
def test_any_holes_are_filled_within_their_periods(dice, slots, remote):
    plan = plan_for(640, 360, seconds=60)
    plan = replace(plan, periods=(Period(0, 0, {}), Period(plan.boundaries[4], 0, {})))
    every = [(each.name, number) for each in plan.renditions for number in range(plan.segment_count)]
    server = Server(plan, slots, remote, stored=(stored := dice.sample(every, len(every) // 2)))

    def asked():
        assert all(not each.span.start < 4 < each.span.stop for each in server.schedule.running)
        return dice.sample(every, 2)

    server.run(asked)
    assert set(server.made) == set(every) - set(stored)


@pytest.mark.parametrize(("slots", "remote"), [(2, 0), (1, 1), (4, 4)])
def test_more_slots_share_the_work_evenly(slots, remote):
    plan = plan_for(seconds=600)
    assert Server(plan, 1).run() / Server(plan, slots, remote).run() > 0.92 * (slots + remote)


def test_encoders_that_hang_hold_up_neither_a_viewer_nor_the_end():
    server = Server(plan_for(), remote=3)
    server.hung = True
    seconds = server.run(viewer := Viewer(server, number=25, arrives=3))
    assert viewer.waited < 3 and seconds < 1.25 * Server(server.plan).run()


def test_a_source_that_cannot_seek_goes_in_order():
    server = Server(plan_for(container="h264"), slots=4, remote=2)
    server.run(lambda: [("720p", 20), ("999p", 1), ("720p", 10**6)])
    assert [number for name, number in server.made if name == "720p"] == list(
        range(server.plan.segment_count)
    )


def test_a_request_that_is_given_up_and_repeated_loses_no_work():
    def arrival(gap):
        server = Server(plan_for())
        server.run(lambda: [] if 2 < server.now < 2 + gap else [("720p", 9)] * (server.now > 1))
        return server.made_at["720p", 9]

    assert arrival(0.5) == arrival(0) < 3.5


def test_viewers_of_two_rungs_at_one_place_make_nothing_twice():
    server = Server(plan_for())
    first, second = Viewer(server, "720p", 9, arrives=1), Viewer(server, "480p", 9, arrives=1.3)
    server.run(lambda: first() + second())
    assert len(server.made) == len(set(server.made))
    assert first.waited < 3.5 and second.waited < 3.5


def test_a_viewer_waits_for_no_other_track():
    plan = plan_for()
    others = (replace(plan.audio[0], name="audio1"), replace(plan.audio[0], name="audio2", seeks_by=None))
    server = Server(replace(plan, audio=(*plan.audio, *others)))
    server.schedule.update([], 0, 0)
    for number in (0, 20):
        server.schedule.update(server.demand.wants([("audio0", number)], 0), 0, 0)
        (moved,) = (each.span for each in server.schedule.running if each.is_for_viewer)
        assert (moved.renditions, moved.start) == (("audio0",), number)


def test_every_one_of_many_seeks_is_as_quick_as_the_first():
    server = Server(plan_for(seconds=1800), slowness=1.7)
    viewers = [Viewer(server, number=500 - 20 * n, arrives=1 + 9 * n) for n in range(20)]
    server.run(lambda: viewers[int((server.now - 1) / 9)]() if server.now < 180 else [])
    assert max(each.waited for each in viewers) < 3
    assert max(each.stalled for each in viewers) < 2 * TICK


def test_a_viewer_is_not_left_to_a_span_that_is_overdue():
    server = Server(plan_for())
    server.schedule.update([], 0, 0)
    server.schedule.update(server.demand.wants([("720p", 0)], 8), 0, 8)
    assert {each.span.renditions for each in server.schedule.running if each.span.start == 0} == {
        ("720p",),
        ("audio0",),
    }


def test_sound_is_made_beside_the_picture_though_it_is_asked_for_afterwards():
    server = Server(plan_for())
    server.run(lambda: [("720p", 30)])
    assert server.made_at["audio0", 33] < server.made_at["720p", 30] < 3


@pytest.mark.parametrize("rendition", ["720p", "audio0"])
def test_a_viewers_own_span_is_never_started_again_for_being_late(rendition):
    server = Server(plan_for())
    started = set()
    for now in range(60):
        server.schedule.update(server.demand.wants([(rendition, 20)], now), 0, now)
        started |= {each for each in server.schedule.running if each.span.covers(rendition, 20)}
    assert len(started) == 1


@pytest.mark.parametrize(("asking", "period"), [(1, 13), (10, 22), (20, 32)])
@pytest.mark.parametrize("slowness", [1.2, 2.5])
def test_requests_that_are_given_up_never_double_the_time(asking, period, slowness):
    server = Server(plan := plan_for(seconds=60), slowness=slowness)

    def asked():
        turn, tick = divmod(round(server.now / TICK), period)
        return [("720p", random.Random(turn).randrange(plan.segment_count))] * (tick < asking)

    assert server.run(asked) < 2 * Server(plan, slowness=slowness).run()


def test_two_viewers_who_repeat_their_requests_do_not_undo_each_others_work():
    server = Server(plan_for(3840, 2160, seconds=60, decode_cost=2), slowness=3)

    def asked():
        tick = round(server.now / TICK)
        return [("720p", n) for n, start in ((5, 0), (14, 40)) if tick >= start and (tick - start) % 93 < 90]

    server.run(asked)
    assert max(server.made_at["720p", 5], server.made_at["720p", 14]) < 20


def test_a_span_that_was_long_frozen_costs_later_viewers_nothing():
    server = Server(plan_for(seconds=600), slowness=3.6)
    first, second, third = (
        Viewer(server, number=n, arrives=at) for n, at in ((50, 0), (150, 120), (20, 126))
    )
    server.run(lambda: first() + (second() if server.now < 126 else third()) if server.now < 150 else [])
    assert third.waited < 7


def test_the_sound_that_is_made_ahead_is_the_track_last_asked_for():
    plan = plan_for()
    demand = Demand(Checkpoint(replace(plan, audio=(*plan.audio, replace(plan.audio[0], name="audio1")))))
    demand.wants([("audio1", 3)], 0)
    assert [want.rendition for want in demand.wants([("720p", 20)], 5) if want.number == 20] == [
        "720p",
        "audio1",
    ]
