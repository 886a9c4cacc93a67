"""The only settings Quartel has, and they are production's. docs/hosting.md lists the variables."""

import os
from pathlib import Path

import django_stubs_ext
from csp.constants import NONE, SELF

from config import environment, logs

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = False
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PUBLIC_URL = environment.public_url()
ALLOWED_HOSTS = environment.allowed_hosts(PUBLIC_URL)
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
# Whose X-Forwarded-For is believed.
TRUSTED_PROXIES = environment.listed("QUARTEL_PROXIES", "127.0.0.1 ::1")
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # Django advises HSTS for subdomains and preload lists, but those are not Quartel's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The kind of tunnel, which `serve --share` sets for its workers. It is only one way in, so it
# turns on nothing above: see `tunnel_visitors`.
TUNNEL = os.environ.get("QUARTEL_TUNNEL", "")

ROLLS_PER_MINUTE = environment.count("QUARTEL_ROLLS_PER_MINUTE", 600)
READS_PER_MINUTE = environment.count("QUARTEL_READS_PER_MINUTE", 1200)

BODY_LIMIT = DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
# The views that take more, by URL name. They read it as a file or a stream, never as one value.
PICTURE_BYTES = 30 * 1024 * 1024
MISSION_FILE_BYTES = 100 * 1024 * 1024
LARGER_BODIES = {
    "history:import": 512 * 1024 * 1024,
    "pictures:upload": PICTURE_BYTES,
    "api:send_picture": PICTURE_BYTES,
    "reuse:import": MISSION_FILE_BYTES,
    "api:upload_mission": MISSION_FILE_BYTES,
}
# The modules that tell the gate of pictures who may see what shows one.
PICTURE_PLACES = [
    "campaigns.pictures.places",
    "characters.sheets.portraits",
    "rolls.story.pictures",
    "rolls.talk.pictures",
    "rolls.maps.pictures",
    "campaigns.notebook.pictures",
]

INSTALLED_APPS = [
    "config",
    "campaigns.accounts",
    "campaigns",
    "campaigns.pictures",
    "characters",
    "rolls",
    "rolls.obstacles",
    "rolls.combat",
    "rolls.story",
    "rolls.talk",
    "rolls.maps",
    "rolls.reuse",
    "campaigns.notebook",
    "rolls.history",
    "rolls.notify",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "config.http.static_files.StaticFiles",
    "django.forms",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "config.http.tunnel.tunnel_visitors",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "config.http.middleware.viewer_time_zone",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    # CSRF reads the form later than this, just before the view.
    "config.http.guards.requests.guard_requests",
    "config.http.guards.rate_limits.RateLimits",
    "config.http.errors.RefusalMiddleware",
    "rolls.story.carried_marks.carried_marks",
]

ROOT_URLCONF = "config.urls"
FORM_RENDERER = "config.http.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "config.invocation.quartel_command",
                "config.serving.reach.reach_for_templates",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "campaigns.templatetags.components",
                "campaigns.pictures.tags",
                "rolls.talk.tags",
            ],
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
# A game by post can rest for months, and there is no e-mail to get back in with.
SESSION_COOKIE_AGE = 365 * 24 * 3600
CSRF_FAILURE_VIEW = "config.http.errors.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LANGUAGE_CODE = "pt-br"
LANGUAGES = [("pt-br", "Português"), ("en", "English")]
LANGUAGE_COOKIE_AGE = SESSION_COOKIE_AGE
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "config.http.bundles.BundleFinder",
]
STATIC_ROOT = DATA_DIR / "static"
WHITENOISE_ALLOW_ALL_ORIGINS = False  # No other site loads them.
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "config.http.static_files.Storage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler", "filters": [logs.hide_path]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Refusals are part of play, and a stranger's wrong Host is not worth a traceback.
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
