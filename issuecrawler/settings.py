"""Django's settings, and the operator's. docs/settings.md describes each variable."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from . import environment as env

PACKAGE = Path(__file__).parent

DATA_DIR = env.folder("DATA_DIR", "~/.local/share/issuecrawler")
SITE_URL = env.url("URL")
TIME_ZONE = env.time_zone("TIME_ZONE")
CONTACT = env.header_text("CONTACT")
DELAY = env.seconds("DELAY", 1)
PROXY = env.url("PROXY")
ALLOW_PRIVATE = env.flag("ALLOW_PRIVATE")
CA_BUNDLE = os.environ.get("REQUESTS_CA_BUNDLE", "")
MAX_PAGES = env.count("MAX_PAGES", 1000)
MAX_ACTORS = env.count("MAX_ACTORS", 1000)
MAX_BLOGS = env.count("MAX_BLOGS", 200_000)
JOBS_AT_ONCE = env.count("JOBS_AT_ONCE", 4)
IMPORT_DIR = env.existing_folder("IMPORT_DIR")
MAX_UPLOAD_MB = env.count("MAX_UPLOAD_MB", 5000)
MAIL_SERVER = env.mail_server("MAIL_URL")
DEFAULT_FROM_EMAIL = env.header_text("MAIL_FROM")

SENDS_MAIL = bool(MAIL_SERVER)
if SENDS_MAIL and not (SITE_URL and DEFAULT_FROM_EMAIL):
    raise env.BadSetting("MAIL_URL", "needs ISSUECRAWLER_URL and ISSUECRAWLER_MAIL_FROM as well")
globals().update(MAIL_SERVER)
EMAIL_TIMEOUT = 10

DEBUG = False
SECRET_KEY = env.secret(DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "issuecrawler.accounts",
    "issuecrawler.jobs",
    "network.archive",
    "network.public",
    "network.crawls",
    "network.datasets",
    "network.blogs",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "issuecrawler.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "issuecrawler.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package once installed, and beside it in a checkout.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "issuecrawler.accounts.privileges.context",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = PACKAGE / "static"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "issuecrawler.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Several processes write. WAL lets pages be read meanwhile, and IMMEDIATE makes a
            # writer wait its turn where it would otherwise fail.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

LANGUAGE_CODE = "en-gb"
USE_I18N = False
USE_TZ = True
DATA_UPLOAD_MAX_MEMORY_SIZE = 16_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
DATA_UPLOAD_MAX_NUMBER_FILES = 500

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # These warn of every odd server that a crawl meets, and of every moment's queue.
        "urllib3": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
