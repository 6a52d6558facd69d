from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower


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
