"""The site's own settings, on a data directory that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ISSUECRAWLER_")]:
    del os.environ[name]
os.environ["ISSUECRAWLER_DATA_DIR"] = tempfile.mkdtemp(prefix="issuecrawler-test-")
atexit.register(shutil.rmtree, os.environ["ISSUECRAWLER_DATA_DIR"], ignore_errors=True)
if os.environ.get("TEST_DATABASE") == "postgresql":
    # Its port is filled in once the server runs.
    os.environ["ISSUECRAWLER_DATABASE_URL"] = "postgresql://test@127.0.0.1:1/site"

from issuecrawler.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
os.environ.pop("ISSUECRAWLER_DATABASE_URL", None)
