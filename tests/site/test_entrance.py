import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from issuecrawler.accounts.models import Attempt, Invitation, Level, User
from tests.installation import PASSWORD

NEW = {"new_password1": "a new tide 42", "new_password2": "a new tide 42"}


@pytest.fixture
def ada(db):
    ada = User(username="ada", email="ada@uni.example")
    ada.set_password(PASSWORD)
    ada.save()
    return ada


@pytest.fixture
def administrator(users):
    (administrator := Client()).force_login(users["administrator"])
    return administrator


def sign_in(client, password, name="ada"):
    return client.post("/sign-in/", {"username": name, "password": password})


def test_guessing_is_throttled_for_that_name_only_and_for_a_while(client, ada):
    for number in range(8):
        assert "correct user name" in sign_in(client, "wrong", "ADA" if number % 2 else "ada").text

    assert "too many tries" in sign_in(client, PASSWORD).text
    assert "correct user name" in sign_in(client, "wrong", "bob").text
    Attempt.objects.update(moment=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, PASSWORD).status_code == 302


def test_signing_in_often_is_not_throttled(client, ada):
    assert {sign_in(client, PASSWORD).status_code for _ in range(12)} == {302}
    assert not Attempt.objects.exists()


def test_an_invitation_admits_as_many_as_it_has_places(administrator):
    form = {
        "title": "Class",
        "level": Level.MAP_MAKER,
        "places": 2,
        "last_day": timezone.localdate(),
    }
    link = re.search(
        r"http://testserver(/join/\S+?/)",
        administrator.post("/invitations/", form, follow=True).text,
    )[1]

    answers = [
        Client().post(
            link, {"username": name, "password1": PASSWORD, "password2": PASSWORD, "level": 4}
        )
        for name in "abc"
    ]

    assert [answer.status_code for answer in answers] == [302, 302, 404]
    assert (
        list(User.objects.filter(username__in="abc").values_list("level", flat=True))
        == [Level.MAP_MAKER] * 2
    )
    administrator.post("/invitations/", form | {"level": Level.ADMINISTRATOR})
    assert Invitation.objects.count() == 1


def test_an_expired_invitation_admits_nobody(client, db):
    invitation = Invitation.objects.create(last_day=timezone.localdate() - timedelta(days=1))

    assert "has expired" in client.get(invitation.get_absolute_url()).text


def test_an_administrators_link_sets_a_password_once(client, administrator, ada):
    assert "Ask an administrator" in client.get("/password/").text
    link = re.search(r"/password/\w+/[\w-]+/", administrator.post(f"/users/{ada.pk}/reset/").text)[
        0
    ]

    client.post(client.get(link).url, NEW)

    assert sign_in(Client(), NEW["new_password1"]).status_code == 302
    assert "has been used" in Client().get(link).text


def test_a_reset_by_mail_does_not_tell_who_has_an_account(client, ada, settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "https://crawler.example"

    pages = [
        client.post("/password/", {"email": to}, follow=True).text
        for to in ("x@uni.example", "ADA@uni.example")
    ]

    assert all("If an account has this address" in page for page in pages)
    (mail,) = mailoutbox
    client.post(client.get(re.search(r"https://crawler.example(\S+)", mail.body)[1]).url, NEW)
    assert sign_in(Client(), NEW["new_password1"]).status_code == 302


def test_a_token_is_shown_once_and_can_be_revoked(client, user):
    secret = re.search(r"ic_[\w-]+", client.post("/account/tokens/", {"title": "Script"}).text)[0]
    headers = {"Authorization": f"Bearer {secret}"}

    assert secret not in client.get("/account/").text
    assert Client().get("/api/networks", headers=headers).status_code == 200
    assert client.get("/api/networks").status_code == 401
    client.post(f"/account/tokens/{user.tokens.get().pk}/revoke/")
    assert Client().get("/api/networks", headers=headers).status_code == 401
