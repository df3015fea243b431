"""Small pieces of the staff pages."""

import re
from datetime import datetime, timedelta

from django import template
from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.timesince import timesince

from evaluation.corpora.uploads import UPLOAD_KINDS
from evaluation.forms.uploads import UPLOAD_FORMS
from evaluation.jobs.status import NO_WORKER
from evaluation.models import Job, Worker

register = template.Library()


@register.filter
def with_code(message: object) -> str:
    """Messages are shared with the command line, and put commands between backticks."""
    return mark_safe(re.sub(r"`(humorlab [^`]+)`", r"<code>\1</code>", escape(message)))


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def ago(moment: datetime) -> str:
    recent = timezone.now() - moment < timedelta(minutes=1)
    return "just now" if recent else f"{timesince(moment, depth=1)} ago"


@register.filter
def is_upload(job: Job) -> bool:
    return job.kind in UPLOAD_KINDS


@register.filter
def error_of(job: Job) -> str:
    form = UPLOAD_FORMS.get(job.kind)
    return form.in_own_words(job.error) if form else job.error


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, view: str, subject: Model, label: str) -> str:
    url = reverse(view, args=[subject.pk])
    current = "page" if context.request.path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.simple_tag
def worker_notice() -> str:
    if Worker.objects.alive().exists():
        return ""
    return format_html(
        '<p id="no-worker" class="notice warning" data-live>{} Until then, jobs wait.</p>',
        with_code(NO_WORKER),
    )
