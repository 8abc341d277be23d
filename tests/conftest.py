import gc
import os
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import pytest

from models.database import db, open_database
from models.schema import migrate
from tests.support.gateway import Gateway
from tests.support.programs import path_with_quick_launchers, path_with_static_ffmpeg
from tests.support.s3 import S3
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

WAITING = ("chaos", "tasks", "runtime")
SLOW_FIRST = (*WAITING, "media", "browser", "test_upgrade.py", "cli", "deploy", "storage", "web")
WAITING_SHARE = 0.3  # Of the other modules. The last long wait then ends well before the run does.


def pytest_configure(config):
    gc.set_threshold(50_000)  # At the default of 700, collecting is a large share of a worker's time.
    _keep_to_one_core(getattr(config, "workerinput", None))


def _keep_to_one_core(worker):
    """Where workers share cores, each keeps to one with all that it starts. Waking another core is dear."""
    if worker and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        if worker["workercount"] % len(cores) == 0:
            os.sched_setaffinity(0, [cores[int(worker["workerid"].removeprefix("gw")) % len(cores)]])


def pytest_collection_modifyitems(items):
    """Spread the modules that mostly wait among the first of those that compute. Quick ones end the run."""

    def part(path):
        return path.relative_to(Path(__file__).parent).parts[0]

    def rank(path):
        return SLOW_FIRST.index(part(path)) if part(path) in SLOW_FIRST else len(SLOW_FIRST)

    modules = sorted(dict.fromkeys(item.path for item in items), key=rank)
    waiting = [path for path in modules if part(path) in WAITING]
    others = [path for path in modules if path not in waiting]
    places = {path: n / len(others) for n, path in enumerate(others)}
    places |= {path: n / len(waiting) * WAITING_SHARE for n, path in enumerate(waiting)}
    items.sort(key=lambda item: (places[item.path], item.path))


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all the modules and tests again.


@pytest.fixture(scope="session", autouse=True)
def installed_ffmpeg(tmp_path_factory):
    """The tests' own PATH. Give it to a site that is to run the FFmpeg that its users would."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", path := path_with_quick_launchers(tmp_path_factory.mktemp("installed")))
        yield path


@pytest.fixture(scope="session")
def static_ffmpeg(installed_ffmpeg, tmp_path_factory):
    """The PATH of any other site."""
    return path_with_static_ffmpeg(tmp_path_factory.mktemp("static"))


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with closing(S3()) as server:
            yield server


@pytest.fixture
def gateway(s3):
    with closing(Gateway(s3)) as proxy:
        yield proxy


@pytest.fixture
def redis_server():
    with closing(Redis()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_kind(request):
    return request.param


@pytest.fixture
def database_url(request, database_kind, tmp_path):
    """An empty database of each kind."""
    if database_kind == "sqlite":
        return f"sqlite:///{tmp_path}/onereel.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    """Gives copies of one migrated database, which is quicker than migrating each."""
    open_database(template := postgres.new_database())
    migrate()
    db.close_all()
    return partial(postgres.new_database, template)


@pytest.fixture
def database(request, database_kind):
    """Points this process's models at a migrated database of each kind."""
    if database_kind == "sqlite":
        open_database(request.getfixturevalue("database_url"))
        migrate()
    else:
        open_database(request.getfixturevalue("migrated_postgres")())
    yield db
    db.close_all()


def _sites(request, tmp_path_factory):
    def make_site(database="postgres", *, bucket=False, **env):
        """A site with its own database, Redis (`site.redis`) and perhaps bucket. Nothing is started."""
        s3 = request.getfixturevalue("s3") if bucket else None
        if s3:
            env = s3.new_bucket() | env
        if database == "postgres":
            env.setdefault("DATABASE_URL", request.getfixturevalue("postgres").new_database())
        env.setdefault("PATH", request.getfixturevalue("static_ffmpeg"))
        redis = stack.enter_context(closing(Redis()))
        site = Site(tmp_path_factory.mktemp("site"), **{"REDIS_URL": redis.url, **env})
        site.redis, site.s3 = redis, s3
        stack.callback(lambda: print(site.log))  # pytest shows it when a test fails.
        return stack.enter_context(closing(site))

    with ExitStack() as stack:
        yield make_site


@pytest.fixture
def make_site(request, tmp_path_factory):
    yield from _sites(request, tmp_path_factory)


@pytest.fixture(scope="module")
def make_module_site(request, tmp_path_factory):
    """The same, for a site that a module's tests share."""
    yield from _sites(request, tmp_path_factory)


@pytest.fixture(scope="module")
def web(make_module_site):
    """A site with no worker, which a module's tests share."""
    site = make_module_site("sqlite")
    site.start("web")
    return site
