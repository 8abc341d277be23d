import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config import SettingError, Settings

SPECS = {spec.encode_name: spec for spec in msgspec.structs.fields(Settings)}


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[1] / "docs/configuration.md").read_text()
    listed = dict(re.findall(r"^\| `(\w+)` \| (?:unset|`(.*?)`) \|", manual, re.MULTILINE))
    assert listed.keys() == SPECS.keys()
    assert Settings.from_env(listed) == Settings.from_env({})


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("PORT", " 8080\r", 8080),
        ("PORT", "", 8000),
        ("HOST", "::", "::"),
        ("HOST", "fe80::1%eth0", "fe80::1%eth0"),
        ("ONEREEL_RUNGS", "2160p, 720", (2160, 720)),
        ("ONEREEL_RETRY_DELAY", "0.5", 0.5),
        ("ONEREEL_S3_REDIRECT", "TRUE", True),
        ("ONEREEL_PUBLIC_URL", "https://video.example.com/\n", "https://video.example.com"),
        ("ONEREEL_ADMIN_PASSWORD", " spaces count ", " spaces count "),
        ("ONEREEL_DATA_DIR", "~/videos", Path.home() / "videos"),
        ("ONEREEL_DATA_DIR", "videos", Path.cwd() / "videos"),
    ],
)
def test_values(name, text, value):
    assert getattr(Settings.from_env({name: text}), SPECS[name].name) == value


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ann:p%40ss@db.example.com:5432/onereel?sslmode=require",
        "postgresql:///onereel?host=/run/postgresql",
        "postgresql://one:5432,two:5432/onereel",
        "postgresql://[::1]/onereel",
        "sqlite:////srv/100%/one@reel.db",
    ],
)
def test_database_urls_pass_unchanged(url):
    assert Settings.from_env({"DATABASE_URL": url}).database == url


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("PORT", "65536"),
        ("HOST", "localhost:8001"),
        ("DATABASE_URL", "mysql://ann:secret@db/onereel"),
        ("DATABASE_URL", "postgres://ann:my@secret@db/onereel"),
        ("DATABASE_URL", "postgres://ann:secret/1@db/onereel"),
        ("DATABASE_URL", "postgres://ann:12/secret@db/onereel"),
        ("DATABASE_URL", "postgres://ann:100%secret@db/onereel"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:secret#1@cache"),
        ("REDIS_URL", "redis://cache:99999"),
        ("S3_BUCKET", "s3://films"),
        ("ONEREEL_DATA_DIR", "~nobody-by-this-name/data"),
        ("ONEREEL_PUBLIC_URL", "https://example.org/videos"),
        ("ONEREEL_RUNGS", "1080,700"),
        ("ONEREEL_RETRY_DELAY", "nan"),
        ("ONEREEL_HARD_LIMIT", "10"),
        ("ONEREEL_MAX_UPLOAD_BYTES", "5GB"),
        ("ONEREEL_DATADIR", "/srv/onereel"),
        ("ONEREEL_UPLOAD_SLOT", "4"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(name, text):
    with pytest.raises(SettingError, match=name) as refusal:
        Settings.from_env({name: text})
    assert text not in str(refusal.value)
    assert "secret" not in str(refusal.value)


def test_other_variables_with_the_prefix_are_left_alone():
    others = dict.fromkeys(["ONEREEL_URL", "ONEREEL_TOKEN", "ONEREEL_TEST_SAMPLES", "ONEREEL_PORT"], "x")
    assert Settings.from_env(others) == Settings.from_env({})


PIECES = [
    "postgres://",
    "redis://",
    "https://",
    "sqlite:///",
    "inf",
    "1e999",
    "720",
    "\udcff",
    *"-0.:/@[]%~,\n",
]


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.sampled_from(sorted(SPECS)), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_value_is_taken_or_refused_in_one_line(name, text):
    try:
        taken = Settings.from_env({name: text})
    except SettingError as error:
        assert name in str(error)
        assert "\n" not in str(error)
    else:
        assert taken.data_dir.is_absolute()
        assert 0 < taken.span_budget < taken.soft_limit <= taken.hard_limit
        assert not taken.public_url.endswith("/")
