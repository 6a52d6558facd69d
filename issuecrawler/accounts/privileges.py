"""Who may do what. Views ask here, and get existing things only through `own` or `get`."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from .models import Level, User

M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request that `needs` has admitted."""

    user: User


class Privilege(Enum):
    CRAWL = "crawl", Level.MAP_MAKER
    TUNE = "set the authority threshold", Level.MAP_MAKER
    ARCHIVE = "save to the Archive", Level.MAP_MAKER
    CHANGE_SETTINGS = "change a crawl’s settings", Level.CARTOGRAPHER
    CURATE = "recategorise and curate", Level.CARTOGRAPHER
    SCHEDULE = "schedule crawls", Level.CARTOGRAPHER
    PUBLISH = "publish to the Atlas", Level.PUBLISHER
    MANAGE_USERS = "manage users", Level.ADMINISTRATOR
    MANAGE_JOBS = "see and cancel everybody’s jobs", Level.ADMINISTRATOR
    MODERATE = "withdraw what others have made public", Level.ADMINISTRATOR


def may(user: object, privilege: Privilege) -> bool:
    return isinstance(user, User) and user.is_active and user.level >= privilege.value[1]


def holders(privilege: Privilege) -> QuerySet[User]:
    return User.objects.filter(is_active=True, level__gte=privilege.value[1])


def require(user: object, privilege: Privilege) -> None:
    if not may(user, privilege):
        action, level = privilege.value
        raise PermissionDenied(
            f"To {action} you need the level {level.label}. An administrator can change your level."
        )


def needs(privilege: Privilege) -> Callable[[View], View]:
    """Admit only those who are signed in and have the privilege."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def admit(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            require(request.user, privilege)
            return view(request, **arguments)

        return admit

    return decorate


def own(user: User, things: QuerySet[M], owner: str = "owner") -> QuerySet[M]:
    """A user's own. What the command line made for nobody belongs to the administrators."""
    mine = Q(**{owner: user})
    return things.filter(mine | Q(**{owner: None}) if user.level == Level.ADMINISTRATOR else mine)


def get(user: User, things: QuerySet[M], pk: int | str, owner: str = "owner") -> M:
    """Another user's is not found, so that its existence is not given away."""
    return get_object_or_404(own(user, things, owner), pk=pk)


def cancellable(user: User, jobs: QuerySet[M]) -> QuerySet[M]:
    return jobs if may(user, Privilege.MANAGE_JOBS) else own(user, jobs)


def withdrawable(user: User, publications: QuerySet[M]) -> QuerySet[M]:
    return publications if may(user, Privilege.MODERATE) else own(user, publications)


def is_last_administrator(user: User) -> bool:
    """Asked in a transaction, so that two administrators cannot remove each other at once."""
    administrators = holders(Privilege.MANAGE_USERS).select_for_update().order_by("pk")
    return list(administrators.values_list("pk", flat=True)[:2]) == [user.pk]


def context(request: HttpRequest) -> dict[str, dict[str, bool]]:
    """Lets templates hide what a user may not do, as in `{% if may.curate %}`."""
    user = getattr(request, "user", None)
    return {"may": {privilege.name.lower(): may(user, privilege) for privilege in Privilege}}
