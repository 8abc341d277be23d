"""Writing a batch of counts: to each video, to its collections and to the site, all or nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from models.database import db, is_sqlite
from models.statistics.adding import DAYS, REFERRERS, add_curves, among, insert
from models.statistics.collections import collections_of
from models.statistics.counts import Counts
from models.statistics.tables import DIRECT, OTHER, SITE, sole_writer

# Referrers in one day. The plays from any more are put together.
MAX_SITE_HOSTS = 200
MAX_VIDEO_HOSTS = 30


def write(batch: Mapping[str, Counts]) -> None:
    """By video ID. A video that has been deleted meanwhile still counts for the site."""
    with sole_writer():
        held = "" if is_sqlite() else " ORDER BY id FOR NO KEY UPDATE"  # Against being deleted.
        video_ids = [video_id for (video_id,) in among("SELECT id FROM videos WHERE id IN {}" + held, batch)]
        insert("subjects", [(SITE, None, None), *((each, each, None) for each in video_ids)])
        batch = _with_few_hosts(batch)
        subjects = defaultdict(Counts, {video_id: batch[video_id] for video_id in video_ids})
        for subject_id, video_id in (*collections_of(video_ids), *((SITE, each) for each in batch)):
            subjects[subject_id].add(batch[video_id], as_one_curve=True)

        DAYS.add((each, *row) for each, counts in subjects.items() for row in _days(counts))
        REFERRERS.add(
            (each, *key, plays) for each, counts in subjects.items() for key, plays in counts.plays.items()
        )
        add_curves(
            {(each, key): curve for each, counts in subjects.items() for key, curve in counts.curves.items()}
        )
        copy = f"UPDATE videos SET plays = plays + {db.param} WHERE id = {db.param}"
        for video_id in video_ids:
            if plays := batch[video_id].plays.total():
                db.execute_sql(copy, (plays, video_id))


def _days(counts: Counts) -> Iterator[tuple[str, int, int]]:
    plays: Counter[str] = Counter()
    for (day, _), count in counts.plays.items():
        plays[day] += count
    return ((day, plays[day], counts.milliseconds[day]) for day in {*plays, *counts.milliseconds})


def _with_few_hosts(batch: Mapping[str, Counts]) -> dict[str, Counts]:
    known: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # By subject and day.
    played = [video_id for video_id, counts in batch.items() if counts.plays]
    query = f"SELECT subject_id, host FROM daily_referrers WHERE day = {db.param} AND subject_id IN {{}}"
    for day in {day for counts in batch.values() for day, _ in counts.plays}:
        for subject_id, host in among(query, [SITE, *played], day):
            if host not in (DIRECT, OTHER):
                known[subject_id, day].add(host)

    def kept(video_id: str, day: str, host: str) -> str:
        if host in (DIRECT, OTHER):
            return host
        limits = ((known[SITE, day], MAX_SITE_HOSTS), (known[video_id, day], MAX_VIDEO_HOSTS))
        if any(host not in hosts and len(hosts) >= limit for hosts, limit in limits):
            return OTHER
        for hosts, _ in limits:
            hosts.add(host)
        return host

    limited = dict(batch)
    for video_id in played:
        plays: Counter[tuple[str, str]] = Counter()
        for (day, host), count in batch[video_id].plays.most_common():
            plays[day, kept(video_id, day, host)] += count
        limited[video_id] = replace(batch[video_id], plays=plays)
    return limited
