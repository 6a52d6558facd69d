import os
import socket
from pathlib import Path

import pytest

from network.web import guard
from tests import services
from tests.installation import Installation
from tests.loopback import Web


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and all of a run's processes must find the same names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def web(tmp_path):
    web = Web(tmp_path)
    yield web
    web.close()


def running(service):
    try:
        return service()
    except services.Absent as absence:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(absence))


@pytest.fixture(scope="session")
def postgres():
    yield (server := running(services.Postgres))
    server.close()


@pytest.fixture
def redis():
    yield (server := running(services.Redis))
    server.stop()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if services.ON_POSTGRESQL:
        from django.conf import settings

        settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture
def installations(tmp_path, web, request):
    """Make an installation on the suite's database, or on the one that is named."""
    made = []

    def make(*, on_postgresql=services.ON_POSTGRESQL):
        (folder := tmp_path / str(len(made) or "")).mkdir(exist_ok=True)
        made.append(new := Installation(folder, web))
        if on_postgresql:
            new.environment["ISSUECRAWLER_DATABASE_URL"] = request.getfixturevalue(
                "postgres"
            ).new_database()
        return new

    yield make
    for one in made:
        one.close()


@pytest.fixture
def installation(installations):
    return installations()


@pytest.fixture
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test files in ../shared/data are absent")
    return folder


@pytest.fixture
def users(db):
    from issuecrawler.accounts.models import Level, User

    return {
        level.name.lower(): User.objects.create(username=level.name.lower(), level=level)
        for level in Level
    }


@pytest.fixture
def user(users, client):
    """A Cartographer, signed in."""
    client.force_login(users["cartographer"])
    return users["cartographer"]


@pytest.fixture
def save(user):
    """Save a result as a network of the signed-in user's."""
    from network.archive import saving
    from network.archive.models import SavedNetwork

    def save(result, **fields):
        with saving.stored(
            SavedNetwork, result, **{"owner": user, "title": "Test"} | fields
        ) as network:
            network.save()
        return network

    return save


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only the names put here, each with its answers in turn."""
    answers, real = {}, socket.getaddrinfo

    def resolve(name, port, *args, **kwargs):
        if name in answers:
            name = answers[name].pop(0) if len(answers[name]) > 1 else answers[name][0]
        if not name.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "not known")
        return real(name, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return answers


@pytest.fixture
def inside(tmp_path, monkeypatch):
    """A second server, which counts as private while the first counts as public."""
    try:
        server = Web(tmp_path, "127.0.0.2")
    except OSError:
        pytest.skip("this machine has no second loopback address")
    monkeypatch.setattr(guard, "is_public", lambda number: number == "127.0.0.1")
    yield server
    server.close()
