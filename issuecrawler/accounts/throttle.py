"""Slowing down those who guess passwords, or have mail sent to others."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Attempt

MINUTES = 15
FOR_A_NAME = 8
FROM_AN_ADDRESS = 200  # a whole class can share one


@transaction.atomic
def attempt(action: str, name: str, address: str) -> None:
    """Count a try before it is made, so that many at once gain nothing."""
    Attempt.objects.filter(moment__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    for digest, most in (
        (_digest(action, name), FOR_A_NAME),
        (_digest(f"{action} from", address), FROM_AN_ADDRESS),
    ):
        if Attempt.objects.filter(digest=digest).count() >= most:
            raise ValidationError(f"There have been too many tries. Wait {MINUTES} minutes.")
        Attempt.objects.create(digest=digest)


def forgive(action: str, name: str, address: str) -> None:
    """A success clears the name's tries, and is no try of its address."""
    Attempt.objects.filter(digest=_digest(action, name)).delete()
    if own := Attempt.objects.filter(digest=_digest(f"{action} from", address)).last():
        own.delete()


def _digest(action: str, who: str) -> str:
    # People type passwords where their name should go, so names are not kept.
    return salted_hmac(action, who.upper(), algorithm="sha256").hexdigest()
