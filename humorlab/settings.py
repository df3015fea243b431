"""Settings. What users can change comes from the environment: see docs/commands.md."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.utils.csp import CSP
from django.utils.functional import SimpleLazyObject

from humorlab import environment
from humorlab.home import read_secret_key

HOME = environment.home()
PUBLIC_URL = environment.public_url()

DEBUG = False
# Lazy, so that commands which need no home create none.
SECRET_KEY = SimpleLazyObject(lambda: read_secret_key(HOME))

INSTALLED_APPS = [
    "evaluation",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "humorlab.middleware.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "humorlab.middleware.StaffRequiredMiddleware",
    "humorlab.middleware.DatabaseOutageMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "humorlab.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False

# Storage

DATABASES = {"default": environment.database(default_file=HOME / "humorlab.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = environment.folder("HUMORLAB_FILES", HOME / "files")
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that nobody runs collectstatic

# Workers

EMBEDDED_BROKER = not environment.broker_url()
CELERY_BROKER_URL = environment.broker_url() or "localhost"
if EMBEDDED_BROKER:
    CELERY_BROKER_TRANSPORT = "humorlab.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": HOME / "queue", "polling_interval": 0.05}
else:
    # Otherwise a Redis that hangs would hang the request that starts a job.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_keepalive": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A worker that is busy cannot answer RabbitMQ's heartbeats; ours are in the database.
CELERY_BROKER_HEARTBEAT = 0
# RabbitMQ closes the channel of a worker that is busy for 30 minutes, which must not end it.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # idle workers send again whatever is still waiting
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Security

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
HTTPS = PUBLIC_URL.startswith("https:")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# Keeps raters' links from other sites. "no-referrer" would break Django's form posts.
SECURE_REFERRER_POLICY = "same-origin"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/dashboard/"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# Logins are throttled by name: no IP address is recorded, and behind a proxy all share one.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_CLIENT_IP_CALLABLE = lambda request: None  # noqa: E731
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "dashboard/locked_out.html"
AXES_VERBOSE = False

SILENCED_SYSTEM_CHECKS = [
    "axes.W006",  # throttling by name, as above
    "security.W005",  # HSTS for subdomains and
    "security.W021",  # for browsers' preload lists: both bind hosts that are not ours
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {
            "()": "humorlab.logs.RedactingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "humorlab": {"level": environment.log_level()},
        "evaluation": {"level": environment.log_level()},
    },
}
