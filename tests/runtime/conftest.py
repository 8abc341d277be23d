from tests.tasks.conftest import long, short  # noqa: F401 - fixtures
