"""Every setting, read once from the environment and validated. docs/configuration.md explains them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta, field

Seconds = Annotated[float, Meta(gt=0, le=10**9, description="a positive number of seconds")]
Count = Annotated[int, Meta(gt=0, description="a positive whole number")]
Bytes = Annotated[int, Meta(ge=0, description="a whole number of bytes")]
Switch = Annotated[bool, Meta(description="true or false")]
Port = Annotated[int, Meta(gt=0, lt=65536, description="a port from 1 to 65535")]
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
Rungs = Annotated[
    tuple[Literal[2160, 1440, 1080, 720, 480, 360, 240, 144], ...],
    Meta(min_length=1, description="some of 2160,1440,1080,720,480,360,240,144"),
]


class SettingError(Exception):
    """One line that names a wrong setting. It never repeats the value, which may hold a password."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename=lambda name: f"ONEREEL_{name.upper()}"):
    host: str = field(default="127.0.0.1", name="HOST")
    port: Port = field(default=8000, name="PORT")
    database_url: DatabaseUrl = field(default="", name="DATABASE_URL")
    redis_url: RedisUrl = field(default="", name="REDIS_URL")
    s3_bucket: str = field(default="", name="S3_BUCKET")
    s3_redirect: Switch = False
    data_dir: Path = Path("data")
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
        values = {
            spec.name: _parse(spec, text)
            for spec in msgspec.structs.fields(cls)
            if (text := environ.get(spec.encode_name))
        }
        values["data_dir"] = Path(values.get("data_dir", "data")).expanduser().absolute()
        values["public_url"] = values.get("public_url", "").rstrip("/")
        settings = cls(**values)
        if settings.hard_limit < settings.soft_limit:
            raise SettingError("ONEREEL_HARD_LIMIT must not be less than ONEREEL_SOFT_LIMIT.")
        return settings

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'onereel.db'}"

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
    value = [rung.strip().removesuffix("p") for rung in text.split(",")] if spec.name == "rungs" else text
    try:
        return msgspec.convert(value, spec.type, strict=False, dec_hook=lambda kind, text: kind(text))
    except msgspec.ValidationError:
        raise SettingError(f"{spec.encode_name} must be {spec.type.__metadata__[0].description}.") from None
