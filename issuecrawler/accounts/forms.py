from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone

from issuecrawler.forms import DateInput

from . import privileges, throttle
from .models import Invitation, Level, Token, User

PASSWORD_HELP = "At least 8 characters, and not a common one."


def _word_passwords(first: forms.Field, second: forms.Field) -> None:
    first.help_text, second.label, second.help_text = PASSWORD_HELP, "Password again", ""


class SignInForm(auth.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        who = "sign in", self.cleaned_data.get("username", ""), self.request.META["REMOTE_ADDR"]
        throttle.attempt(*who)
        values = super().clean()
        if self.user_cache:
            throttle.forgive(*who)
        return values


class JoinForm(auth.BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"email": "Optional. Only administrators see it."}

    def __init__(self, *args: Any, level: int) -> None:
        super().__init__(*args, instance=User(level=level))
        _word_passwords(self.fields["password1"], self.fields["password2"])


class NewPasswordForm(auth.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _word_passwords(self.fields["new_password1"], self.fields["new_password2"])


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["old_password"].widget.attrs["autofocus"] = False


class ForgottenPasswordForm(auth.PasswordResetForm):
    def __init__(self, *args: Any, address: str) -> None:
        super().__init__(*args)
        self.address, self.fields["email"].label = address, "E-mail address"

    def clean_email(self) -> str:
        throttle.attempt("reset", self.cleaned_data["email"], self.address)
        return self.cleaned_data["email"]


class MailForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["email", "wants_mail"]
        help_texts = {"email": "Only administrators see it."}

    def clean(self) -> None:
        if self.cleaned_data.get("wants_mail") and self.cleaned_data.get("email") == "":
            self.add_error("email", "Give an address to send the e-mail to.")


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["title"]


class InvitationForm(forms.ModelForm):
    places = forms.IntegerField(min_value=1, max_value=1000, initial=30)
    last_day = forms.DateField(
        widget=DateInput, initial=lambda: timezone.localdate() + timedelta(days=14)
    )

    class Meta:
        model = Invitation
        fields = ["title", "level", "places", "last_day"]

    def clean_last_day(self) -> date:
        if self.cleaned_data["last_day"] < timezone.localdate():
            raise forms.ValidationError("This day has passed.")
        return self.cleaned_data["last_day"]


class UserForm(forms.ModelForm):
    new_password = forms.CharField(
        label="Password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=PASSWORD_HELP,
    )

    class Meta:
        model = User
        fields = ["username", "email", "level", "is_active"]
        help_texts = {
            "email": "Optional.",
            "level": "Map-makers use the default settings. Cartographers change them, curate and "
            "schedule. Publishers also publish to the Atlas. Administrators manage users and jobs.",
            "is_active": "An inactive user cannot sign in or use the API. Their networks are kept, "
            "and their schedules wait.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = "Leave it empty to keep the present one."

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> None:
        stays = self.cleaned_data.get("level") == Level.ADMINISTRATOR
        if privileges.is_last_administrator(self.instance) and not (
            stays and self.cleaned_data.get("is_active")
        ):
            self.add_error("level", "This is the last administrator. Appoint another one first.")
        super().clean()

    def save(self, commit: bool = True) -> User:
        if password := self.cleaned_data["new_password"]:
            self.instance.set_password(password)
        return super().save(commit)
