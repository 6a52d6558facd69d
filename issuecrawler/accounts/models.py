import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse


class Level(models.IntegerChoices):
    """Each includes the ones before it."""

    MAP_MAKER = 1, "Map-maker"
    CARTOGRAPHER = 2, "Cartographer"
    PUBLISHER = 3, "Cartographer-Publisher"
    ADMINISTRATOR = 4, "System Administrator"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_superuser(self, username: str, password: str | None) -> "User":
        """For Django's `createsuperuser`."""
        user = self.model(username=username, level=Level.ADMINISTRATOR)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    username = models.CharField(
        "user name", max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    email = models.EmailField("e-mail address", blank=True)
    level = models.PositiveSmallIntegerField(choices=Level, default=Level.CARTOGRAPHER)
    is_active = models.BooleanField("active", default=True)
    wants_mail = models.BooleanField("e-mail me when a crawl or import ends", default=False)

    objects = UserManager()
    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_for_a_name",
                violation_error_message="There is already a user with this name.",
            )
        ]


class Invitation(models.Model):
    """A link by which the members of a class make their own accounts."""

    secret = models.CharField(max_length=64, unique=True, default=secrets.token_urlsafe)
    title = models.CharField("for whom", max_length=100)
    level = models.PositiveSmallIntegerField(choices=Level.choices[:-1], default=Level.CARTOGRAPHER)
    places = models.PositiveSmallIntegerField(default=30)  # that are left
    last_day = models.DateField()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.secret])


class Token(models.Model):
    """Lets a program act as its owner, at whatever level the owner has at that moment."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    title = models.CharField("what it is for", max_length=100)
    digest = models.CharField(max_length=64, unique=True)  # the token itself is not kept
    created = models.DateTimeField(auto_now_add=True)
    used = models.DateField(null=True)

    def __str__(self) -> str:
        return self.title


class Attempt(models.Model):
    """A recent try at something that is throttled."""

    digest = models.CharField(max_length=64, db_index=True)  # of what was tried, and by whom
    moment = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.digest
