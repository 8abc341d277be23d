"""Writing batches, and reading the sums of videos, collections and the site."""

import random
from collections import Counter
from contextlib import closing
from datetime import date

import pytest

from models.library.collections import Member, create_collection, delete_collection
from models.queue.commands import delete
from models.queue.trash import trash
from models.snapshot import take_snapshot
from models.statistics import reading, writing
from models.statistics.collections import catch_up
from models.statistics.counts import Counts
from models.statistics.reading import Period
from models.statistics.tables import ANY_CONTENT, DIRECT, OTHER, PARTS, SITE, DailyReferrer, Subject
from models.statistics.writing import write
from models.videos import Video

DAY = "2027-01-05"
JANUARY = Period(date(2027, 1, 1), date(2027, 1, 31))


@pytest.fixture(autouse=True)
def connected(database):
    with database.connection_context():
        yield


def played(times=1, day=DAY, host=DIRECT, parts=range(10), content="first"):
    counts = Counts(Counter({(day, host): times}), Counter({day: 1500 * times}))
    counts.curves[content].update(dict.fromkeys([*parts, PARTS], times))
    return counts


def everything(subject_id, content=ANY_CONTENT):
    days = reading.days(subject_id, JANUARY)
    plays, milliseconds = (Counter({day: each[n] for day, each in days.items()}) for n in (0, 1))
    seen, viewings = reading.retention(subject_id, content)
    hosts = Counter(reading.referrers(subject_id, JANUARY, 999))
    return [plays, milliseconds, hosts, +Counter(dict(enumerate([*seen, viewings])))]


def test_a_collection_always_has_the_sums_of_its_videos_and_the_site_those_of_all():
    chance = random.Random(1)
    videos = [Video.create().id for _ in range(4)]
    collections = [create_collection(title=title).id for title in "ab"]

    def summed(video_ids):
        each = [everything(video_id, "first") for video_id in video_ids]
        return [sum((sums[n] for sums in each), Counter()) for n in range(4)]

    for step in range(60):
        pair = {"collection_id": chance.choice(collections), "video_id": chance.choice(videos)}
        if member := Member.get_or_none(**pair):
            member.delete_instance()
        else:
            Member.create(position=step, **pair)
        day, host = f"2027-01-0{chance.randint(1, 3)}", chance.choice([DIRECT, "a.example", "b.example"])
        write({chance.choice(videos): played(chance.randint(1, 3), day, host, range(chance.randint(1, 100)))})
        if step % 7 == 3:
            catch_up(collection_id := chance.choice(collections))
            members = [each.video_id for each in Member.filter(collection_id=collection_id)]
            assert everything(collection_id) == summed(members)
            assert len(reading.referrers(collection_id, JANUARY, 999)) == len(summed(members)[2])
    assert everything(SITE) == summed(videos)
    assert {each.id: each.plays for each in Video.select()} == {v: everything(v)[0].total() for v in videos}


def test_a_deleted_video_leaves_only_its_share_of_the_totals_and_a_backup_has_those(tmp_path):
    gone, trashed, kept = (Video.create(title=title).id for title in ("Gone", "Trashed", "Kept"))
    collection_id = create_collection(title="Course").id
    for position, video_id in enumerate((gone, trashed, kept)):
        Member.create(collection_id=collection_id, video_id=video_id, position=position)
    write({gone: played(5), trashed: played(3), kept: played(2)})
    delete(gone)
    trash(trashed)
    write({gone: played(1)})  # It was reported before it went.
    catch_up(collection_id)
    assert [everything(each)[0].total() for each in (SITE, collection_id, gone)] == [11, 10, 0]
    for subject_id in (SITE, collection_id):
        for period in (JANUARY, None):
            assert reading.most_played(subject_id, period, 10) == [(kept, "Kept", (2, 3000))]
    with closing(take_snapshot(tmp_path)) as snapshot:
        assert snapshot.execute_sql("SELECT SUM(plays) FROM daily_plays").fetchone() == (11 + 10 + 3 + 2,)
    delete_collection(collection_id)
    assert {each.id for each in Subject.select()} == {SITE, trashed, kept}


def test_each_content_has_its_own_curve_and_a_period_holds_both_its_ends():
    video_id = Video.create().id
    write({video_id: played(2, "2026-12-31")})
    write({video_id: played(3, "2027-01-01", parts=[99], content="second")})
    write({video_id: played(4, "2027-01-31", parts=[98], content="second")})
    assert reading.retention(video_id, "first") == ([2] * 10 + [0] * 90, 2)
    assert reading.retention(video_id, "second") == ([0] * 98 + [4, 3], 7)
    assert reading.retention(SITE, ANY_CONTENT)[1] == 9
    assert reading.referrers(video_id, JANUARY, 10) == {DIRECT: 7}
    assert reading.first_day(video_id) == date(2026, 12, 31)


def test_invented_referrers_make_few_rows_and_lose_no_play():
    videos = [Video.create().id for _ in range(10)]
    for batch in range(2):
        hosts = {each: Counter((DAY, f"{n}.{batch}.{each}.example") for n in range(100)) for each in videos}
        write({each: Counts(plays) for each, plays in hosts.items()})
    write({videos[0]: played(host=DIRECT), videos[1]: played(day="2027-01-06", host="tomorrow.example")})
    rows = Counter(each.subject_id for each in DailyReferrer.filter(day=DAY))
    assert rows.pop(SITE) == writing.MAX_SITE_HOSTS + 2
    assert max(rows.values()) <= writing.MAX_VIDEO_HOSTS + 2
    hosts = everything(SITE)[2]
    assert (hosts.total(), hosts[OTHER], hosts[DIRECT], hosts["tomorrow.example"]) == (2002, 1800, 1, 1)
