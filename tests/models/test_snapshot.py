import shutil
from datetime import UTC, datetime

import pytest

from models import schema, snapshot
from models.access import Admin
from models.database import db, open_database
from models.library.captions import Caption
from models.queue.state import QueueState, set_paused
from models.snapshot import load_snapshot, take_snapshot
from models.videos import Video

LATER_RELEASE = """
def up(migrator, db):
    db.execute_sql("CREATE TABLE albums (id TEXT, video_id TEXT REFERENCES videos (id), cover BYTEA)")
    db.execute_sql("INSERT INTO albums (id, video_id) SELECT title, id FROM videos")
    db.execute_sql("ALTER TABLE captions RENAME COLUMN label TO name")
"""


@pytest.fixture(params=["sqlite", "postgres"])
def move(request, database, tmp_path):
    """Takes a snapshot, and loads it into a new database of each kind."""

    def move(meanwhile=lambda: None):
        (taken := take_snapshot(tmp_path)).close()
        db.close_all()
        meanwhile()
        is_sqlite = request.param == "sqlite"
        open_database(
            f"sqlite:///{tmp_path}/new.db"
            if is_sqlite
            else request.getfixturevalue("postgres").new_database()
        )
        schema.migrate()
        load_snapshot(taken.database)

    return move


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    def upgrade():
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "9000_albums.py").write_text(LATER_RELEASE)
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return upgrade


def rows():
    with db.connection_context():
        tables = (Video, Caption, Admin, QueueState)
        return [sorted(table.select().tuples(), key=lambda row: row[0]) for table in tables]


def test_every_value_survives(move, monkeypatch):
    monkeypatch.setenv("PGTZ", "Asia/Kolkata")
    with db.connection_context():
        moment = datetime(2024, 2, 29, 23, 59, 59, 999999, UTC)
        Video.create(
            id="a", title='100% "naïve" ?\'🎬', size=2**40, work=0.1, warnings=["é"], created_at=moment
        )
        db.execute_sql("INSERT INTO videos (id) VALUES ('typed by hand')")
        Video.insert_many({"id": str(number)} for number in range(250)).execute()
        Caption.create(video_id="a", language="en", label="English", vtt="WEBVTT\n\n")
        set_paused(True)
    before = rows()
    move()
    assert rows() == before


def test_a_snapshot_loads_in_a_later_release(move, upgrade):
    with db.connection_context():
        Video.create(id="a", title="Holiday")
        Caption.create(video_id="a", language="en", label="English", vtt="")
    move(meanwhile=upgrade)
    with db.connection_context():
        assert db.execute_sql("SELECT id, video_id FROM albums").fetchall() == [("Holiday", "a")]
        assert db.execute_sql("SELECT name FROM captions").fetchall() == [("English",)]


def test_a_new_table_is_copied_without_being_named(move, upgrade):
    upgrade()
    schema.migrate()
    with db.connection_context():
        Video.create(id="a")
        db.execute_sql(f"INSERT INTO albums VALUES ('new', 'a', {db.param})", (b"\0\xff",))
    move()
    with db.connection_context():
        assert bytes(db.execute_sql("SELECT cover FROM albums").fetchone()[0]) == b"\0\xff"


def test_a_database_not_yet_migrated_is_copied_and_left_alone(database, upgrade, tmp_path):
    upgrade()
    taken = take_snapshot(tmp_path)
    with db.connection_context():
        assert "albums" in set(taken.get_tables()) - set(db.get_tables())


def test_writes_go_on_during_a_snapshot_and_stay_out_of_it(database, tmp_path, monkeypatch):
    copy, other = snapshot._copy, type(db.obj)(db.database, **db.connect_params)

    def copy_while_writing(table, source, target):
        Video.insert(id=table).execute(other)
        Caption.insert(video_id=table, language="en", label="", vtt="").execute(other)
        copy(table, source, target)

    monkeypatch.setattr(snapshot, "_copy", copy_while_writing)
    taken = take_snapshot(tmp_path)
    assert Caption.select().count(other) > 5
    assert (Video.select().count(taken), Caption.select().count(taken)) == (0, 0)
    other.close_all()
