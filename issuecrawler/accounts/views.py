from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from issuecrawler.forms import posted

from . import first_start, privileges
from .forms import PASSWORD_HELP, AdministratorForm, UserForm
from .models import User
from .privileges import Privilege, Request, needs


def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not first_start.admits(token):
        raise Http404
    form = AdministratorForm(*posted(request))
    if not form.is_valid():
        return render(request, "accounts/set_up.html", {"form": form})
    with transaction.atomic():
        if not first_start.is_open():
            raise Http404
        login(request, form.save())
    return redirect("home")


def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {"needs_set_up": first_start.is_open()}
    return LoginView.as_view(template_name="accounts/sign_in.html", extra_context=context)(request)


@needs(Privilege.CRAWL)
def account(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, *posted(request))
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].label, form.fields["new_password2"].help_text = "New one again", ""
    if not form.is_valid():
        return render(request, "accounts/account.html", {"form": form})
    update_session_auth_hash(request, form.save())
    messages.success(request, "Your password is changed.")
    return redirect("account")


@needs(Privilege.MANAGE_USERS)
def users(request: Request) -> HttpResponse:
    return render(request, "accounts/users.html", {"users": User.objects.order_by("username")})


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
@transaction.atomic
def delete_user(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    is_last = privileges.is_last_administrator(person)
    if request.method != "POST" or is_last:
        return render(request, "accounts/delete_user.html", {"person": person, "is_last": is_last})
    person.delete()
    messages.success(request, f"{person.username} is deleted.")
    return redirect("users")
