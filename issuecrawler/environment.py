"""The operator's `ISSUECRAWLER_*` variables. A bad value stops start-up and names itself."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo


class BadSetting(Exception):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"ISSUECRAWLER_{name} {problem}.")


def text(name: str, default: str = "") -> str:
    return os.environ.get(f"ISSUECRAWLER_{name}", "").strip() or default


def flag(name: str) -> bool:
    value = text(name, "0").lower()
    if value not in ("0", "1", "no", "yes", "false", "true"):
        raise BadSetting(name, f"must be 1 or 0, not “{value}”")
    return value in ("1", "yes", "true")


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text(name, str(default)))) <= 3600:
            return value
    raise BadSetting(name, f"must be a number of seconds from 0 to 3600, not “{text(name)}”")


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise BadSetting(name, f"must be a whole number of 1 or more, not “{value}”")
    return int(value)


def url(name: str) -> str:
    value = text(name).rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(value)
        is_origin = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if not value or (is_origin and not parts.path):
            return value
    raise BadSetting(name, "must be an address with no path, such as http://host.example:8080")


def mail_server(name: str) -> dict[str, object]:
    """Django's settings for an SMTP server. The password is never repeated in a message."""
    ports = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
    if not text(name):
        return {}
    with suppress(ValueError):
        parts = urlsplit(text(name))
        if parts.scheme in ports and parts.hostname:
            return {
                "EMAIL_HOST": parts.hostname,
                "EMAIL_PORT": parts.port or ports[parts.scheme],
                "EMAIL_HOST_USER": unquote(parts.username or ""),
                "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
                "EMAIL_USE_TLS": parts.scheme == "smtp+tls",
                "EMAIL_USE_SSL": parts.scheme == "smtps",
            }
    raise BadSetting(name, "must be an address such as smtp+tls://name:password@host.example")


def postgresql(name: str) -> dict[str, Any]:
    """Django's settings for a database, or none. The password is never repeated in a message."""
    if not text(name):
        return {}
    with suppress(ValueError):
        parts = urlsplit(text(name))
        if parts.scheme in ("postgresql", "postgres") and parts.path[1:]:
            return {
                "NAME": unquote(parts.path[1:]),
                "USER": unquote(parts.username or ""),
                "PASSWORD": unquote(parts.password or ""),
                "HOST": unquote(parts.hostname or ""),
                "PORT": parts.port or "",
                "OPTIONS": dict(parse_qsl(parts.query)),
            }
    raise BadSetting(name, "must be an address such as postgresql://name:password@host/database")


def redis(name: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(value := text(name))
        is_server = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
        if not value or (is_server and (parts.path[1:] or "0").isdecimal()):
            return value
    raise BadSetting(name, "must be an address such as redis://host:6379/0")


def number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text(name, str(default)))) < 10**8:
            return value
    raise BadSetting(name, f"must be a number above 0, not “{text(name)}”")


def header_text(name: str) -> str:
    if not (value := text(name)).isascii() or not value.isprintable():
        raise BadSetting(name, "must be an e-mail or web address in plain ASCII")
    return value


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name, "UTC")).key
    except (KeyError, ValueError, OSError):
        raise BadSetting(name, "must be a time zone such as Europe/Amsterdam") from None


def folder(name: str, default: str) -> Path:
    path = Path(text(name, default)).expanduser().absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadSetting(name, f"names {path}, which cannot be made: {error.strerror}") from None
    if not os.access(path, os.W_OK):
        raise BadSetting(name, f"names {path}, which cannot be written to")
    return path


def existing_folder(name: str) -> Path | None:
    path = Path(text(name)).expanduser().absolute() if text(name) else None
    if path and not path.is_dir():
        raise BadSetting(name, f"names {path}, which is no folder")
    return path


def secret(path: Path) -> str:
    """A secret that is made at the first start, once, however many processes start together."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
