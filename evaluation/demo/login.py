"""The staff login that the demo prints."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.utils.crypto import salted_hmac

USERNAME = "demo"


def demo_password() -> str | None:
    """None once the user has chosen their own.

    It follows from the home's random secret key, so it can be printed again without being stored.
    """
    password = salted_hmac("demo login", USERNAME, algorithm="sha256").hexdigest()[:20]
    user, created = User.objects.get_or_create(
        username=USERNAME,
        defaults={
            "is_staff": True,
            "is_superuser": True,
            "password": lambda: make_password(password),  # type: ignore[misc]
        },
    )
    return password if created or user.check_password(password) else None
