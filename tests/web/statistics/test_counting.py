"""How much of what players report is believed."""

import random

import pytest

from models.statistics.counts import Counts
from models.statistics.tables import DIRECT, OTHER, PARTS
from web.errors import ApiError
from web.statistics import counting
from web.statistics.audience import is_robot, referrer_of
from web.statistics.counting import Counting
from web.statistics.viewing import MAX_UNREPORTED, Report, Viewing

MIDNIGHT = 1_799_366_400  # Of 8 January 2027.


class Server:
    def __init__(self):
        self.counting, self.counts = Counting(), Counts()

    def report(self, viewing, at, seconds, parts=(), network="school"):
        viewing, counts = self.counting.count(
            viewing, Report("", seconds, list(parts)), network, MIDNIGHT + at
        )
        self.counts.add(counts)
        return viewing

    @property
    def totals(self):
        return self.counts.plays.total(), self.counts.milliseconds.total() / 1000


def opened(name="one", at=0, referrer=DIRECT):
    return Viewing(name, "video", "content", 100, referrer, MIDNIGHT + at, MIDNIGHT + at)


def test_repeated_and_shuffled_reports_count_once():
    for seed in range(20):
        server, tickets, chance = Server(), [opened()], random.Random(seed)
        reports = [(seconds, range(seconds)) for seconds in (1, 2, 4, 8, 16, 32)] * 3
        for report in chance.sample(reports, len(reports)):
            tickets.append(server.report(chance.choice(tickets), 40, *report))
        assert server.totals == (1, 32)
        assert server.counts.curves["content"] == dict.fromkeys([*range(32), PARTS], 1)


def test_nobody_claims_more_time_than_has_passed_or_more_parts_than_fit_in_it():
    server = Server()
    server.report(opened(), 0, 9999, range(PARTS))
    assert (server.totals, server.counts.curves) == ((0, 0), {})
    for _ in range(50):
        server.report(opened(), 2, 9999, range(PARTS))
    assert server.totals == (1, 2)
    assert len(server.counts.curves["content"]) <= 10
    server.report(opened(), 9000, 9999)
    assert server.totals == (1, 2 + MAX_UNREPORTED)


def test_a_viewing_goes_on_in_another_process_and_over_midnight():
    one, other = Server(), Server()
    viewing = one.report(opened(at=-20), -10, 10, [0])
    viewing = other.report(viewing, 10, 30, [0, 1])
    one.report(viewing, 15, 35, [0, 1])
    assert (one.counts.plays, other.counts.plays) == ({("2027-01-07", DIRECT): 1}, {})
    assert one.counts.milliseconds + other.counts.milliseconds == {"2027-01-07": 10_000, "2027-01-08": 25_000}
    assert +other.counts.curves["content"] == {1: 1}


def test_a_viewing_that_continues_another_is_no_play():
    server = Server()
    server.report(opened(referrer=None), 5, 5, [3])
    assert (server.totals, server.counts.curves["content"]) == ((0, 5), {3: 1, PARTS: 1})


def test_a_class_behind_one_address_counts_for_a_whole_lesson():
    server = Server()
    for start in range(0, 3600, 120):
        for pupil in range(200):
            server.report(opened(f"{start} {pupil}", start, "school.example"), start + 120, 120)
    assert server.totals == (6000, 6000 * 120)
    assert {host for _, host in server.counts.plays} == {"school.example"}


def test_a_flood_is_bounded_and_keeps_nobody_else_out(monkeypatch):
    monkeypatch.setattr(counting, "MAX_REMEMBERED", 300)
    server = Server()
    honest = server.report(opened(), 1, 1, network="home")
    with pytest.raises(ApiError, match="Too much"):
        for number in range(5000):
            server.report(opened(str(number), referrer=f"{number}.example"), 2, 1)
    assert server.totals[0] == 1 + counting.VIEWERS
    assert server.counts.plays["2027-01-08", OTHER] == counting.VIEWERS - counting.NEW_HOSTS
    assert len(server.counting._viewings) == 300
    server.counts = Counts()
    server.report(honest, 4, 4, network="home")
    server.report(opened("new", referrer="news.example"), 4, 1, network="home")
    assert (server.totals, list(server.counts.plays)) == ((1, 4), [("2027-01-08", "news.example")])


def test_robots_are_told_from_browsers():
    robots = (
        "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
        "Slackbot-LinkExpanding 1.0",
        "facebookexternalhit/1.1",
        "Mozilla/5.0 (compatible; Discordbot/2.0)",
        "TelegramBot (like TwitterBot)",
        "WhatsApp/2.23.20.0",
        "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5",
    )
    browsers = (
        "Mozilla/5.0 (Linux; Android 11; CUBOT X50) AppleWebKit/537.36 Chrome/120.0 Mobile Safari/537.36",
        "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148 [FBAN/FBIOS;FBAV/440.0]",
        "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    )
    assert tuple(filter(is_robot, robots + browsers)) == robots


def test_a_referrer_is_a_host_name_or_nothing():
    assert referrer_of("WWW.News.Example.") == "news.example"
    for text in ("", "https://a.example/page", "=1+1", "-2", "a\0", "a.example\n", "<b>", OTHER, "a" * 101):
        assert referrer_of(text) == DIRECT
