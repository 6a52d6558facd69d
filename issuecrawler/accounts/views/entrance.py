"""For those who are not signed in yet."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.db import transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from issuecrawler.forms import posted

from .. import first_start, throttle
from ..forms import ForgottenPasswordForm, JoinForm, NewPasswordForm, SignInForm
from ..models import Invitation, Level


def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not first_start.admits(token):
        raise Http404
    form = JoinForm(*posted(request), level=Level.ADMINISTRATOR)
    if not form.is_valid():
        return render(request, "accounts/set_up.html", {"form": form})
    with transaction.atomic():
        if not first_start.is_open():
            raise Http404
        login(request, form.save())
    return redirect("home")


def join(request: HttpRequest, secret: str) -> HttpResponse:
    usable = Invitation.objects.filter(
        secret=secret, places__gt=0, last_day__gte=timezone.localdate()
    )
    if invitation := usable.first():
        form = JoinForm(*posted(request), level=invitation.level)
        if not form.is_valid():
            return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
        with transaction.atomic():
            if usable.update(places=F("places") - 1):
                login(request, form.save())
                return redirect("home")
    return render(request, "accounts/join.html", status=404)


def sign_in(request: HttpRequest) -> HttpResponseBase:
    return LoginView.as_view(
        template_name="accounts/sign_in.html",
        form_class=SignInForm,
        extra_context={"needs_set_up": first_start.is_open()},
    )(request)


def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return render(request, "accounts/forgotten.html")
    form = ForgottenPasswordForm(*posted(request), address=request.META["REMOTE_ADDR"])
    if not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    form.save(
        domain_override=urlsplit(settings.SITE_URL).netloc,
        subject_template_name="accounts/reset_subject.txt",
        email_template_name="accounts/reset_mail.txt",
        extra_email_context={"site_url": settings.SITE_URL},
    )
    messages.success(request, "If an account has this address, a link is on its way to it.")
    return redirect("sign-in")


class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        throttle.forgive("sign in", form.user.get_username(), "")
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)
