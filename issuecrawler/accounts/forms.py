from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.password_validation import validate_password

from . import privileges
from .models import Level, User

PASSWORD_HELP = "At least 8 characters, and not a common one."


class AdministratorForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, instance=User(level=Level.ADMINISTRATOR), **kwargs)
        self.fields["email"].help_text = "Optional."
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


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
            "is_active": "An inactive user cannot sign in, and keeps their networks.",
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
