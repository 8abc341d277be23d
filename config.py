"""Every setting, read once from the environment and validated. docs/configuration.md explains them."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, field

PREFIX = "ONEREEL_"

Seconds = Annotated[float, Meta(gt=0, le=10**9, description="a positive number of seconds")]
Count = Annotated[int, Meta(gt=0, description="a positive whole number")]
Bytes = Annotated[int, Meta(ge=0, description="a whole number of bytes")]
Switch = Annotated[bool, Meta(description="true or false")]
Port = Annotated[int, Meta(gt=0, lt=65536, description="a port from 1 to 65535")]
Folder = Annotated[Path, Meta(description="a folder's path")]
Host = Annotated[
    str,
    Meta(
        pattern=r"^([\w.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f.]*:[\w:.%]*)$",
        description="an IP address or a host name, with no port",
    ),
]
DatabaseUrl = Annotated[
    str, Meta(pattern=r"^(postgres(ql)?://|sqlite:///.)", description="a postgresql:// or sqlite:/// URL")
]
RedisUrl = Annotated[
    str, Meta(pattern=r"^(rediss?|unix)://", description="a redis://, rediss:// or unix:// URL")
]
Origin = Annotated[
    str,
    Meta(
        pattern=r"^https?://[A-Za-z0-9.:\[\]_-]+/?$",
        description="an address with no path, such as https://video.example.com",
    ),
]
Bucket = Annotated[
    str, Meta(pattern=r"^[A-Za-z0-9._-]+$", description="a bucket's name, with no s3:// or path")
]
Rungs = Annotated[
    tuple[Literal[2160, 1440, 1080, 720, 480, 360, 240, 144], ...],
    Meta(min_length=1, description="some of 2160,1440,1080,720,480,360,240,144"),
]


class SettingError(Exception):
    """One line that names a wrong setting. It never repeats the value, which may hold a password."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename=lambda name: PREFIX + name.upper()):
    host: Host = field(default="127.0.0.1", name="HOST")
    port: Port = field(default=8000, name="PORT")
    database_url: DatabaseUrl = field(default="", name="DATABASE_URL")
    redis_url: RedisUrl = field(default="", name="REDIS_URL")
    s3_bucket: Bucket = field(default="", name="S3_BUCKET")
    s3_redirect: Switch = False
    data_dir: Folder = Path("data")
    public_url: Origin = ""
    admin_password: str = ""

    rungs: Rungs = (1440, 1080, 720, 480, 360, 240, 144)
    retry_delay: Seconds = 60
    soft_limit: Seconds = 3000
    hard_limit: Seconds = 3600
    span_seconds: Seconds = 180
    lock_ttl: Seconds = 21600
    lease_ttl: Annotated[int, Meta(ge=3, description="a whole number of seconds, at least 3")] = 10
    disk_reserve: Bytes = 256 * 2**20

    upload_slots: Count = 8
    upload_slot_ttl: Seconds = 7200
    upload_expiry: Seconds = 7 * 86400
    max_upload_bytes: Count = 50 * 2**30

    @classmethod
    def from_env(cls, environ: Mapping[str, str]) -> Self:
        """An empty variable counts as unset."""
        specs = msgspec.structs.fields(cls)
        _refuse_misspelt(set(environ), {spec.encode_name for spec in specs})
        values = {
            spec.name: _parse(spec, text)
            for spec in specs
            if (text := environ.get(spec.encode_name, "")).strip()
        }
        values.setdefault("data_dir", Path("data").absolute())
        values["public_url"] = values.get("public_url", "").rstrip("/")
        settings = cls(**values)
        if settings.hard_limit < settings.soft_limit:
            raise SettingError("ONEREEL_HARD_LIMIT must not be less than ONEREEL_SOFT_LIMIT.")
        return settings

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'onereel.db'}"

    @property
    def storage_dir(self) -> Path:
        return self.data_dir / "storage"

    @property
    def work_dir(self) -> Path:
        return self.data_dir / "work"

    @property
    def redis_socket(self) -> Path:
        """A link to the private Redis server's socket, while `onereel run` runs."""
        return self.data_dir / "redis.sock"

    @property
    def span_budget(self) -> float:
        """Seconds of work for one task: so far under the soft limit that only a runaway meets that."""
        return min(self.span_seconds, self.soft_limit / 5)


def _parse(spec: msgspec.structs.FieldInfo, text: str) -> Any:
    if spec.name == "admin_password":
        return text
    text = text.strip()  # A file of settings may have stray spaces, or Windows line ends.
    words = [rung.strip().removesuffix("p") for rung in text.split(",")] if spec.name == "rungs" else text
    try:
        value = msgspec.convert(words, spec.type, strict=False, dec_hook=_folder)
    except (ValueError, RuntimeError):
        raise SettingError(f"{spec.encode_name} must be {spec.type.__metadata__[0].description}.") from None
    if spec.name.endswith("_url") and not text.startswith("sqlite:") and not _is_well_formed(text):
        raise SettingError(
            f"{spec.encode_name} is not a valid URL. Check its port, and percent-encode any password in it."
        )
    return value


def _folder(kind: type, text: str) -> Path:
    return Path(text).expanduser().absolute()


def _is_well_formed(url: str) -> bool:
    """Given one that is not, a driver takes part of the password for the host, and prints it."""
    try:
        parts = urlsplit(url)
        for server in parts.netloc.rpartition("@")[2].split(","):  # PostgreSQL takes several.
            _ = urlsplit(f"//{server}").port
    except ValueError:
        return False
    is_split = parts.netloc.count("@") > 1 or (parts.netloc and "@" in parts.path + parts.fragment)
    return not is_split and not re.search(r"%(?![0-9A-Fa-f]{2})", url)


def _refuse_misspelt(names: set[str], known: set[str]) -> None:
    """Only near misses: other programs, and `onereel upload`, have variables with the same prefix."""
    ours = [name.removeprefix(PREFIX) for name in known if name.startswith(PREFIX)]
    for name in sorted(names - known):
        if name.startswith(PREFIX) and (meant := get_close_matches(name.removeprefix(PREFIX), ours, 1, 0.85)):
            raise SettingError(f"There is no setting {name!r}. Did you mean {PREFIX}{meant[0]}?")
