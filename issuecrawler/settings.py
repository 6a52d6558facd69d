"""Django's settings, and the operator's. docs/settings.md describes each variable."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from . import environment as env

PACKAGE = Path(__file__).parent

DATA_DIR = env.folder("DATA_DIR", "~/.local/share/issuecrawler")
SITE_URL = env.url("URL")
POSTGRESQL = env.postgresql("DATABASE_URL")
REDIS_URL = env.redis("REDIS_URL")
TRUSTED_PROXY = env.text("TRUSTED_PROXY", "127.0.0.1")
TIME_ZONE = env.time_zone("TIME_ZONE")
CONTACT = env.header_text("CONTACT")
DELAY = env.seconds("DELAY", 1)
PROXY = env.url("PROXY")
ALLOW_PRIVATE = env.flag("ALLOW_PRIVATE")
CA_BUNDLE = os.environ.get("REQUESTS_CA_BUNDLE", "")
MAX_PAGES = env.count("MAX_PAGES", 1000)
MAX_ACTORS = env.count("MAX_ACTORS", 1000)
MAX_BLOGS = env.count("MAX_BLOGS", 200_000)
JOBS_AT_ONCE = env.count("JOBS_AT_ONCE", 6)
DATA_JOBS_AT_ONCE = env.count("DATA_JOBS_AT_ONCE", 2)
JOB_MEMORY_MB = env.count("JOB_MEMORY_MB", 4000)
JOB_MINUTES = env.number("JOB_MINUTES", 2880)
LEASE_SECONDS = env.count("LEASE_SECONDS", 15)
MAX_JOBS = env.count("MAX_JOBS", 50)
MAX_STORAGE_MB = env.count("MAX_STORAGE_MB", 200_000)
PUBLIC_REQUESTS = env.count("PUBLIC_REQUESTS", 1200)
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
if IS_SECURE := SITE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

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
    "issuecrawler.public_rate.PublicRate",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "issuecrawler.middleware.Refusals",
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

DATABASE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "issuecrawler.sqlite3",
    "OPTIONS": {
        # Several processes write. WAL lets pages be read meanwhile, and IMMEDIATE makes a
        # writer wait its turn where it would otherwise fail.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
if POSTGRESQL:
    DATABASE = POSTGRESQL | {"ENGINE": "django.db.backends.postgresql"}
    # Compiling a query takes longer than any of ours runs.
    DATABASE["OPTIONS"] = {"connect_timeout": 10, "options": "-c jit=off"} | DATABASE["OPTIONS"]
DATABASES = {"default": DATABASE | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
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
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s%(job)s: %(message)s"}},
    "filters": {"job": {"()": "issuecrawler.jobs.logs.JobId"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["job"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # These warn of every odd server that a crawl meets, and of every moment's queue.
        "urllib3": {"level": "ERROR"},
        "celery": {"level": "CRITICAL"},  # the workers say in one line that Redis is away
        "waitress.queue": {"level": "ERROR"},
    },
}
