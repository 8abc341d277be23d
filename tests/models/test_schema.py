import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from peewee import IntegrityError

import models
from models.database import Table, db, open_database
from models.queue.attempts import Attempt
from models.queue.order import head
from models.schema import DatabaseTooNew, migrate, runner
from models.sources import Source


def test_the_migrations_build_the_tables_that_the_models_describe(database):
    for module in pkgutil.walk_packages(models.__path__, "models."):
        import_module(module.name)
    described = {
        table._meta.table_name: {(name, field.null) for name, field in table._meta.columns.items()}
        for base in Table.__subclasses__()
        for table in base.__subclasses__() or [base]  # One with subclasses only lends them its columns.
    }
    built = {
        table: {
            (column.name, column.null and not column.primary_key) for column in database.get_columns(table)
        }
        for table in database.get_tables()
        if not table.startswith(("schema_migration", "search_index"))
    }
    assert built == described


def test_many_processes_may_migrate_at_once(database_url):
    script = (
        "import sys; from models import database, schema; database.open_database(sys.argv[1]);"
        "print(flush=True); sys.stdin.read(); schema.migrate()"
    )
    command = [sys.executable, "-c", script, database_url]
    racers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for racer in racers:
        with racer.stdout:
            racer.stdout.readline()
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait() for racer in racers] == [0, 0, 0]


def test_a_database_from_a_newer_release_is_refused(database):
    database.execute_sql("INSERT INTO schema_migration (name, applied) VALUES ('9999_later', '2030-01-01')")
    with pytest.raises(DatabaseTooNew, match="9999_later"):
        migrate()


def test_an_earlier_release_loses_its_running_video_to_the_queue_and_can_only_add_to_that(database_url):
    claim = (
        "INSERT INTO attempts (id, video_id, is_open, started_at, stage, retries, timings, work, "
        "resumed_from, progress, preview) "
        "VALUES ('{}', 'running', TRUE, '2026-01-01', 'preparing', 0, '{{}}', 0, 0, 0, '[]')"
    )
    open_database(database_url)
    runner(db.obj).up("0011_search")
    db.execute_sql("INSERT INTO videos (id, created_at) VALUES ('older', '2000-01-01')")
    db.execute_sql("INSERT INTO videos (id, processing_status) VALUES ('running', 'preparing')")
    db.execute_sql(claim.format("before"))
    runner(db.obj).up()
    assert (head().id, Attempt.open(), Attempt.get().outcome) == ("running", None, "suspended")
    with pytest.raises(IntegrityError):
        db.execute_sql(claim.format("after"))
    db.execute_sql("INSERT INTO videos (id, size) VALUES ('late', 7)")
    assert (Source.to_encode("late").key, Source.to_encode("late").size) == ("videos/late/original", 7)
    db.close_all()
