import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from models.database import db
from models.library import folders
from models.library.collections import create_collection
from models.library.contents import ids_in
from models.videos import KEPT, Video
from web.tus.joining import path_order


def after_arrival(name, members):
    """A member in capitals came in no folder."""
    names = members.split()
    paths = [None if each.isupper() else f"Course/{each}.mp4" for each in names]
    names.insert(folders.place_for(f"Course/{name}.mp4", paths, path_order), name)
    return " ".join(names)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("1", "A B", "A B 1"),
        ("1", "A 2 B", "A 1 2 B"),
        ("10", "1 2 B", "1 2 10 B"),
        ("3.1", "3 4", "3 3.1 4"),
        ("5", "4 1 2 3", "4 1 2 3 5"),
        ("0", "2 3 4 1", "0 2 3 4 1"),
        ("3", "9 1 2 4 5", "9 1 2 3 4 5"),
    ],
)
def test_a_file_goes_among_its_folders_others_wherever_some_were_moved(name, before, after):
    assert after_arrival(name, before) == after


def test_a_second_folder_follows_the_first():
    assert folders.place_for("Appendix/1.mp4", ["Course/1.mp4", None], path_order) == 2


def test_files_that_arrive_at_once_and_in_any_order_end_in_natural_order(database):
    paths = [f"Course/Week {week}/{number}.mp4" for week in (2, 10) for number in range(8, 13)]
    collection = create_collection(title="Course")
    video_ids = {path: Video.create(title=path).id for path in paths}

    def arrive(path):
        with db.connection_context():
            folders.join(collection.id, video_ids[path], path, path_order)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(arrive, random.Random(1).sample(paths * 2, 20)))
    assert ids_in(collection.id, KEPT) == list(video_ids.values())


def test_a_folder_is_known_by_most_of_its_files_and_not_by_a_shared_intro(database):
    sizes = {"Talks/intro.mp4": 1, "Talks/a.mp4": 2, "Talks/b.mp4": 3}
    collection = create_collection(title="Talks", import_key="talks")
    for path, size in sizes.items():
        folders.join(collection.id, Video.create(size=size).id, path, path_order)
    assert folders.made_from(sizes | {"Talks/b.mp4": 4, "Talks/c.mp4": 5}) == collection
    assert folders.made_from({"Talks/intro.mp4": 1, "Talks/a.mp4": 3}) is None
