"""The database's record of the store that holds its files."""

from peewee import IntegerField, TextField

from models.database import Table, db


class Store(Table):
    """One row, which is blank until a store is set up."""

    id = IntegerField(primary_key=True)
    marker_id = TextField(null=True)
    location = TextField(null=True)  # The folder or the bucket in which the marker was last found.

    class Meta:
        table_name = "store"


def recorded_store() -> Store:
    with db.connection_context():
        # A backup does not migrate, so it may meet a database that has no such table yet.
        return Store.get() if db.table_exists("store") else Store()


def record_store(**columns: str | None) -> None:
    with db.connection_context():
        Store.update(**columns).execute()
