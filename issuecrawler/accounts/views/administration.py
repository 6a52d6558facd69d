from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.tokens import default_token_generator
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from issuecrawler.forms import posted, typed
from issuecrawler.links import absolute

from .. import privileges
from ..forms import InvitationForm, UserForm
from ..models import Invitation, User
from ..privileges import Privilege, Request, needs


@needs(Privilege.MANAGE_USERS)
def users(request: Request) -> HttpResponse:
    words = typed(request, "q")
    found = User.objects.filter(Q(username__icontains=words) | Q(email__icontains=words))
    page = Paginator(found.order_by("username"), 100).get_page(request.GET.get("page"))
    return render(request, "accounts/users.html", {"page": page, "words": words, "tab": "users"})


@needs(Privilege.MANAGE_USERS)
@transaction.atomic
def edit_user(request: Request, pk: int | None = None) -> HttpResponse:
    person = None if pk is None else get_object_or_404(User, pk=pk)
    form = UserForm(*posted(request), instance=person)
    if not form.is_valid():
        return render(request, "accounts/user.html", {"form": form, "person": person})
    saved = form.save()
    messages.success(request, f"{saved.username} is saved.")
    if saved == request.user:
        update_session_auth_hash(request, saved)
    is_demoted = saved == request.user and not privileges.may(saved, Privilege.MANAGE_USERS)
    return redirect("home" if is_demoted else "users")


@needs(Privilege.MANAGE_USERS)
@require_POST
@never_cache
def reset_link(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    parts = urlsafe_base64_encode(str(pk).encode()), default_token_generator.make_token(person)
    link = absolute(request, reverse("reset-password", args=parts))
    return render(request, "accounts/reset_link.html", {"person": person, "link": link})


@needs(Privilege.MANAGE_USERS)
@transaction.atomic
def delete_user(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    is_last = privileges.is_last_administrator(person)
    if request.method != "POST" or is_last:
        return render(request, "accounts/delete_user.html", {"person": person, "is_last": is_last})
    person.delete()
    messages.success(request, f"{person.username} is deleted.")
    return redirect("users")


@needs(Privilege.MANAGE_USERS)
def invitations(request: Request) -> HttpResponse:
    form = InvitationForm(*posted(request))
    if form.is_valid():
        form.save()
        return redirect("invitations")
    usable = Invitation.objects.filter(places__gt=0, last_day__gte=timezone.localdate())
    links = [(one, absolute(request, one.get_absolute_url())) for one in usable.order_by("-pk")]
    context = {"form": form, "links": links, "tab": "invitations"}
    return render(request, "accounts/invitations.html", context)


@needs(Privilege.MANAGE_USERS)
@require_POST
def revoke_invitation(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Invitation, pk=pk).delete()
    messages.success(
        request, "The link no longer works. Those who have joined keep their accounts."
    )
    return redirect("invitations")
