import pytest

from cli.startup import public
from tests.support.site import Site
from tests.support.waiting import free_port


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.data.rmdir()
    return site


def refusal(site, *args, **env):
    result = site.cli(*args, check=False, **env)
    assert result.returncode == 1
    return result.stdout + result.stderr


@pytest.mark.parametrize("command", ["run", "web", "worker"])
def test_a_wrong_setting_stops_the_start_with_one_line(site, command):
    assert refusal(site, command, PORT="http") == "Error: PORT must be a port from 1 to 65535.\n"


def test_an_unreachable_database_stops_the_start_with_one_line(site):
    said = refusal(site, "run", DATABASE_URL=f"postgres://ann:secret@127.0.0.1:{free_port()}/onereel")
    [line] = said.splitlines()
    assert "DATABASE_URL" in line
    assert "secret" not in line


def test_a_command_says_which_data_it_uses_but_not_on_standard_output(site):
    result = site.cli("token", ONEREEL_DATA_DIR="")
    assert str(site.data / "onereel.db") in result.stderr
    assert "new install" in result.stderr
    assert len(result.stdout.split()) == 1


@pytest.mark.parametrize("args", [["backup", "backup.tar"], ["doctor"]])
def test_looking_in_the_wrong_place_makes_no_install(site, postgres, args):
    assert f"no Onereel install at {site.data}" in refusal(site, *args, ONEREEL_DATA_DIR="")
    site.env["DATABASE_URL"] = postgres.new_database().replace("onereel@", "onereel:secret@")
    said = refusal(site, *args)
    assert "no Onereel install at postgresql://127.0.0.1" in said
    assert "secret" not in said
    assert site.sql("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []
    assert list(site.folder.iterdir()) == []


def test_a_database_newer_than_the_code_is_refused(site):
    site.invoke("token")
    site.sql("INSERT INTO schema_migration (name, applied) VALUES ('9000_albums', '2040-01-01')")
    for args in (["run"], ["backup", "backup.tar"], ["doctor"]):
        assert "newer Onereel (it has migration 9000_albums)" in refusal(site, *args)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgres://ann:secret@db:5432/onereel", "postgres://db:5432/onereel"),
        ("postgresql://db/onereel?user=ann&password=se@cret", "postgresql://db/onereel"),
        ("unix:///run/redis.sock?password=secret", "unix:///run/redis.sock"),
    ],
)
def test_urls_are_shown_without_credentials(url, shown):
    assert public(url) == shown
