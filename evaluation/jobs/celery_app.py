"""The Celery app. Only what sends or runs work imports it, which spares other commands 0.1 s."""

from celery import Celery

app = Celery("humorlab", include=["evaluation.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
