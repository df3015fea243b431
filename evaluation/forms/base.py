"""What the staff's forms share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.utils import pretty_name

from modeling.errors import UserError

LARGEST_SEED = 2**63 - 1
OPTION_OR_COMMAND = re.compile(r"`[^`]*`|(?<![^ (])--([a-z][a-z-]*)")


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def showing_mistakes(self) -> Iterator[None]:
        """A use case's refusal goes on the form, which keeps all that was typed."""
        try:
            yield
        except UserError as error:
            self.add_error(None, self.in_own_words(str(error)))

    @classmethod
    def in_own_words(cls, message: str) -> str:
        """Messages are shared with the command line, so an option becomes its field's label."""

        def label(found: re.Match[str]) -> str:
            option = (found[1] or "").replace("-", "_")
            for name in cls.base_fields.keys() & {option, f"{option}s"}:
                text = cls.base_fields[name].label or pretty_name(name)
                return f"“{text.removesuffix(' (optional)')}”"
            return found[0]

        return OPTION_OR_COMMAND.sub(label, message)

    def offer(self, field: str, names: Iterable[str], *, blank: str = "") -> None:
        choices = [("", blank)] if blank else []
        self.fields[field].choices = choices + [(name, name) for name in names]  # type: ignore[attr-defined]


class TextField(forms.CharField):
    """Text with the line ends that it would have in a file, not the browser's."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinesField(TextField):
    """A list, typed one a line."""

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]
