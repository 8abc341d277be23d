from contextlib import closing

import pytest

from storage.base import Missing, Receipt
from storage.local import LocalStorage
from storage.local_intake import LocalIntake
from tests.support.stores import marked

KEY = "videos/a/original"


def test_one_who_waited_for_the_lock_does_not_replace_the_finished_file(tmp_path, monkeypatch):
    storage, lock = marked(LocalStorage, tmp_path), LocalIntake._lock
    with closing(storage.intake(KEY, Receipt(), 5)) as intake:
        intake.write([b"whole"])
        receipt = intake.flush()

    def overtaken(intake):
        monkeypatch.undo()
        storage.assemble(KEY, receipt)
        with pytest.raises(Missing):  # A third comes late, and leaves an empty file where the first was.
            storage.intake(KEY, receipt, 5)
        lock(intake)

    monkeypatch.setattr(LocalIntake, "_lock", overtaken)
    storage.assemble(KEY, receipt)
    assert storage.path(KEY).read_bytes() == b"whole"
