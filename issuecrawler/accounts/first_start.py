"""The one-time link by which the first administrator is made."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from .models import Level, User


def is_open() -> bool:
    return not User.objects.filter(level=Level.ADMINISTRATOR).exists()


def path() -> str | None:
    return reverse("set-up", args=[_token()]) if is_open() else None


def admits(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_open()


def _token() -> str:
    return salted_hmac("first administrator", "", algorithm="sha256").hexdigest()[:32]
