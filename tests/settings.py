"""The real settings, on a temporary home, whatever the environment says."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for name in ("DATABASE_URL", "CELERY_BROKER_URL", "HUMORLAB_URL", "HUMORLAB_FILES"):
    os.environ.pop(name, None)
    if value := os.environ.get(f"TEST_{name}"):
        os.environ[name] = value
if (broker := urlsplit(os.environ.get("CELERY_BROKER_URL", ""))).scheme == "redis":
    # A Redis database for each pytest process, or its workers would take the others' messages.
    number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["CELERY_BROKER_URL"] = broker._replace(path=f"/{number}").geturl()
os.environ["HUMORLAB_HOME"] = tempfile.mkdtemp(prefix="humorlab-test-")
atexit.register(shutil.rmtree, os.environ["HUMORLAB_HOME"], ignore_errors=True)
os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running

from humorlab.settings import *  # noqa: E402, F403
from humorlab.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that worker processes share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
