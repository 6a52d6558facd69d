from pathlib import Path

import pytest

from tests.installation import Installation
from tests.loopback import Web


@pytest.fixture
def web(tmp_path):
    web = Web(tmp_path)
    yield web
    web.close()


@pytest.fixture
def installation(tmp_path, web):
    installation = Installation(tmp_path, web)
    yield installation
    installation.close()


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
