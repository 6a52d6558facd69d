import pytest

from issuecrawler.accounts import first_start
from issuecrawler.accounts.models import Level, User
from network.archive import results
from tests.networks import WORKED_EXAMPLE, result_of

PASSWORD = "tidal barrage 7"


def test_the_first_start_link_works_once(client, db):
    link = first_start.path()
    form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}

    assert client.post("/set-up/guess/", form).status_code == 404
    assert client.post(link, form).status_code == 302
    assert User.objects.get().level == Level.ADMINISTRATOR
    assert client.post(link, form | {"username": "eve"}).status_code == 404
    assert first_start.path() is None


@pytest.fixture
def administrator(client, users):
    client.force_login(users["administrator"])
    return users["administrator"]


def test_a_new_user_is_a_cartographer_and_can_sign_in(client, administrator):
    level = client.get("/users/new/").context["form"]["level"].value()

    client.post(
        "/users/new/",
        {"username": "Bo", "level": level, "is_active": "on", "new_password": PASSWORD},
    )

    assert User.objects.get(username="Bo").level == Level.CARTOGRAPHER
    assert client.login(username="bo", password=PASSWORD)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"new_password": "password"}, "too common"), ({"username": "PUBLISHER"}, "already a user")],
)
def test_a_bad_user_is_refused(client, administrator, change, message):
    response = client.post(
        "/users/new/", {"username": "bo", "level": 2, "new_password": PASSWORD} | change
    )

    assert message in response.text


def test_the_last_administrator_stays(client, administrator):
    address = f"/users/{administrator.pk}/"

    for form in ({"level": 3, "is_active": "on"}, {"level": 4}):
        assert "last administrator" in client.post(address, {"username": "a"} | form).text
    assert "last administrator" in client.post(f"{address}delete/").text
    assert User.objects.filter(level=Level.ADMINISTRATOR, is_active=True).exists()


def test_deleting_a_user_deletes_their_networks(
    client, save, user, administrator, django_capture_on_commit_callbacks
):
    folder = results.path(save(result_of(WORKED_EXAMPLE, "a.org b.org")).folder)

    assert "1 network</dt><dd>Deleted" in client.get(f"/users/{user.pk}/delete/").text
    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"/users/{user.pk}/delete/")

    assert not folder.exists()
