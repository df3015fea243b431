"""Replies from an OpenAI-compatible endpoint."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any

import openai

from modeling.errors import UserError
from modeling.outside.addresses import OPENAI, checked_endpoint, operators_endpoint, operators_key
from modeling.outside.recipe import Recipe, Reply

REQUESTS_AT_ONCE = 4
RETRIES = 5  # The client backs off, and honours Retry-After.
TIMEOUT_SECONDS = 60

_HARMLESS_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}


def replies(recipe: Recipe, prompts: Sequence[str]) -> Iterator[tuple[int, Reply]]:
    """Each prompt's position and reply. A failure is raised after every reply already paid for."""
    endpoint = checked_endpoint(recipe.endpoint)
    trusted = endpoint == operators_endpoint()
    key = operators_key()
    stop = Event()
    failures: list[str] = []

    def ask(client: openai.OpenAI, prompt: str) -> Reply | None:
        try:
            return None if stop.is_set() else _ask(client, recipe, prompt)
        except (openai.OpenAIError, UserError) as error:
            stop.set()
            failures.append(_explain(error, has_key=trusted and bool(key)))
            return None

    client = _client(endpoint, key if trusted else "", trusted=trusted)
    with client, ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        try:
            for position, reply in enumerate(pool.map(partial(ask, client), prompts)):
                if reply:
                    yield position, reply._replace(text=_fit_to_store(reply.text, key))
        finally:
            stop.set()
    if failures:
        raise UserError(f"{endpoint} failed: {_fit_to_store(failures[0], key)[:600]}")


def _client(endpoint: str, key: str, *, trusted: bool) -> openai.OpenAI:
    def withhold_credentials(request: Any) -> None:
        # The client also fills headers from other variables, such as OPENAI_CUSTOM_HEADERS.
        for name in set(request.headers) - _HARMLESS_HEADERS:
            del request.headers[name]

    return openai.OpenAI(
        base_url=endpoint,
        api_key=key or "none",  # The client insists on one.
        max_retries=RETRIES,
        timeout=TIMEOUT_SECONDS,
        http_client=openai.DefaultHttpxClient(
            follow_redirects=False,
            event_hooks={"request": [] if trusted else [withhold_credentials]},
        ),
    )


def _ask(client: openai.OpenAI, recipe: Recipe, prompt: str) -> Reply:
    # OpenAI's newer models refuse the older name, which is the one that other servers all know.
    limit = "max_completion_tokens" if recipe.endpoint == OPENAI else "max_tokens"
    try:
        completion = client.chat.completions.create(
            model=recipe.model,
            messages=[{"role": "user", "content": prompt}],
            temperature=recipe.temperature,
            seed=recipe.seed,
            extra_body={limit: recipe.max_tokens},
        )
        choice = completion.choices[0]
        refusal = choice.message.refusal or ""
        text = choice.message.content or refusal
        is_blank = not text.strip()
    except openai.BadRequestError as error:
        if error.code != "content_filter":
            raise
        return Reply(error.message, recipe.model, refused=True)
    except AttributeError, LookupError, TypeError, ValueError:
        raise UserError(
            "its reply is not a chat completion. Does the address end in /v1?"
        ) from None
    if choice.finish_reason == "error":
        raise UserError("the model stopped with an error.")
    cut_off = choice.finish_reason == "length"
    if cut_off and (is_blank or ("<think>" in text and "</think>" not in text)):
        raise UserError("the model used up its tokens before it answered. Raise --max-tokens.")
    refused = bool(refusal) or choice.finish_reason == "content_filter"
    return Reply(text, str(completion.model or recipe.model), refused, cut_off)


def _explain(error: Exception, *, has_key: bool) -> str:
    if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
        # The body is left out, since servers quote parts of the key in it.
        return f"HTTP {error.status_code}. " + (
            "It did not accept OPENAI_API_KEY for this model."
            if has_key
            else "It was sent no key. A worker sends its OPENAI_API_KEY only to the address in "
            "its own OPENAI_BASE_URL."
        )
    if isinstance(error, openai.APIStatusError):
        return f"HTTP {error.status_code}: {error.body or 'no reason given'}"
    return str(error)


def _fit_to_store(text: str, key: str) -> str:
    """Without the key, which a server may echo, and without what no database can hold."""
    if len(key) >= 8:
        text = text.replace(key, "[key]")
    return text.replace("\0", "").encode(errors="replace").decode()
