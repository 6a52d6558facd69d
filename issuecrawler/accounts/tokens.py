"""Personal tokens for the API."""

import secrets
from hashlib import sha256

from django.utils import timezone

from .models import Token, User


def issue(owner: User, title: str) -> str:
    secret = f"ic_{secrets.token_urlsafe(30)}"
    Token.objects.create(owner=owner, title=title, digest=_digest(secret))
    return secret


def holder(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=_digest(secret), owner__is_active=True)
    if not (token := tokens.select_related("owner").first()):
        return None
    if token.used != timezone.localdate():
        Token.objects.filter(pk=token.pk).update(used=timezone.localdate())
    return token.owner


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
