import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from models.database import db
from models.library import members
from models.library.collections import Member, create_collection, delete_collection
from models.library.contents import ids_in
from models.queue import commands, trash
from models.videos import KEPT, Video


@pytest.fixture
def course(database):
    Video.insert_many([{"id": each} for each in "abcdefgh"]).execute()
    return create_collection(title="Course").id


def order(collection_id):
    return "".join(ids_in(collection_id, KEPT))


def test_any_run_of_changes_gives_the_order_that_a_list_would(course):
    chance, expected = random.Random(0), []
    for _ in range(80):
        some, change = chance.sample("abcdefgh", chance.randint(0, 4)), chance.choice("radpp")
        others = [each for each in expected if each not in some]
        if change == "r":
            members.replace(course, some + some)
            expected = some
        elif change == "a":
            members.add(course, some)
            expected += [each for each in some if each not in expected]
        elif change == "d":
            members.remove(course, some)
            expected = others
        else:
            at = chance.randint(0, len(others))
            members.place(course, some, next(iter(others[at:]), None))
            expected = others[:at] + some + others[at:]
        assert order(course) == "".join(expected)


def test_sorting_is_natural_and_goes_by_the_date_that_was_set(course):
    for video_id, title in zip("abcd", ("Part 10", "part 2", "Éclair", "Zoo"), strict=True):
        Video.update(title=title).where(Video.id == video_id).execute()
    Video.update(published_at=datetime(1999, 1, 1, tzinfo=UTC)).where(Video.id == "d").execute()
    members.replace(course, "abcd")
    members.sort(course, "title", descending=False)
    assert order(course) == "cbad"
    members.sort(course, "date", descending=True)
    assert order(course)[-1] == "d"


def test_a_video_in_the_trash_comes_back_to_its_place(course):
    members.replace(course, "abc")
    trash.trash("b")
    members.replace(course, "ca")
    assert order(course) == "ca"
    trash.restore("b")
    assert order(course) == "cba"


def test_a_refused_change_changes_nothing(course, monkeypatch):
    members.replace(course, "ab")
    with pytest.raises(members.MembersRefused, match="no video with the ID x"):
        members.replace(course, "cx")
    with pytest.raises(members.MembersRefused, match="`before` is not in"):
        members.place(course, "c", "d")
    monkeypatch.setattr(members, "MAX_VIDEOS", 3)
    with pytest.raises(members.MembersRefused, match="holds at most"):
        members.add(course, "cd")
    assert order(course) == "ab"


def test_changes_at_once_all_count(course):
    def add(video_id):
        with db.connection_context():
            members.add(course, [video_id])
            return create_collection(title="Folder", import_key="folder").id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(add, "abcdefgh"))) == 1
    assert sorted(member.position for member in Member.select()) == list(range(8))


def test_reordering_while_videos_are_deleted_fails_neither(course):
    ids = [f"{number:03}" for number in range(200)]
    Video.insert_many([{"id": each} for each in ids]).execute()
    members.replace(course, ids)

    def delete():
        for start in range(10):
            with db.connection_context(), db.atomic():
                assert all(map(commands.delete, ids[start::20]))

    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(delete)
        while not deleting.done():
            members.rearrange(course, lambda old: old[::-1])
    deleting.result()
    assert len(ids_in(course, KEPT)) == 100


def test_deleting_either_side_leaves_the_other(course):
    members.replace(course, "abc")
    commands.delete("b")
    assert order(course) == "ac"
    delete_collection(course)
    assert (Video.select().count(), Member.select().count()) == (7, 0)
