"""What happens around every request."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.log import log_response

logger = logging.getLogger("humorlab.access")
View = Callable[[HttpRequest], HttpResponse]


def log_requests(get_response: View) -> View:
    """An access log without addresses or query strings, which may hold participant ids."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        milliseconds = (time.perf_counter() - started) * 1000
        path = escape_uri_path(request.path)
        logger.info("%s %s %d %.0f ms", request.method, path, response.status_code, milliseconds)
        return response

    return middleware


class DatabaseOutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _outage(request, error) if isinstance(error, OperationalError) else None


class StaffRequiredMiddleware(LoginRequiredMiddleware):
    """Every view is for staff, unless it is marked `login_not_required`."""

    def process_view(
        self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        try:
            if not getattr(view_func, "login_required", True) or request.user.is_staff:
                return None
        except OperationalError as error:  # `process_exception` sees only a view's own errors
            return _outage(request, error)
        return self.handle_no_permission(request, view_func)


def _outage(request: HttpRequest, error: OperationalError) -> HttpResponse:
    """One line for each request that fails so, where a crowd would fill the log with tracebacks."""
    response = HttpResponse(render_to_string("500.html"), status=503)
    log_response("The database failed: %s", str(error), response=response, request=request)
    return response
