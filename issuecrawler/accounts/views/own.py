"""A user's own password, e-mail address and tokens."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from .. import privileges, tokens
from ..forms import ChangePasswordForm, MailForm, TokenForm
from ..models import Token
from ..privileges import Privilege, Request, needs


@needs(Privilege.CRAWL)
@never_cache
def account(request: Request, **shown: Any) -> HttpResponse:
    context = {
        "password_form": ChangePasswordForm(request.user),
        "mail_form": MailForm(instance=request.user),
        "token_form": TokenForm(),
        "tokens": request.user.tokens.order_by("pk"),
        "sends_mail": settings.SENDS_MAIL,
    }
    return render(request, "accounts/account.html", context | shown)


@needs(Privilege.CRAWL)
@require_POST
def change_password(request: Request) -> Any:
    form = ChangePasswordForm(request.user, request.POST)
    if not form.is_valid():
        return account(request, password_form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed.")
    return redirect("account")


@needs(Privilege.CRAWL)
@require_POST
def change_mail(request: Request) -> Any:
    form = MailForm(request.POST, instance=request.user)
    if not form.is_valid():
        return account(request, mail_form=form)
    request.user.save(update_fields=form.fields)
    messages.success(request, "Your e-mail settings are saved.")
    return redirect("account")


@needs(Privilege.CRAWL)
@require_POST
def add_token(request: Request) -> Any:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return account(request, token_form=form)
    return account(request, secret=tokens.issue(request.user, form.cleaned_data["title"]))


@needs(Privilege.CRAWL)
@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    privileges.get(request.user, Token.objects.all(), pk).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")
