"""The raw records. They change only through use cases, which keep fingerprints and studies true."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from evaluation import models
lazy from evaluation.corpora.deleting import delete_corpus, delete_system

admin.site.site_header = admin.site.site_title = "HumorLab"
admin.site.index_title = "Raw records"
admin.site.site_url = "/dashboard/"


class Record(admin.ModelAdmin):
    actions = None
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and self.may_delete(obj)

    def may_delete(self, record: Any) -> bool:
        return False


class DeletableRecord(Record):
    goes_with_it: str

    def may_delete(self, record: Any) -> bool:
        return record is not None

    def get_deleted_objects(
        self, objs: Sequence[Model] | QuerySet, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Django would list a million jokes, and refuse since none can be deleted by itself."""
        return [f"{record}, with {self.goes_with_it}" for record in objs], {}, set(), []


@admin.register(models.Corpus)
class CorpusAdmin(DeletableRecord):
    list_display = ["name", "created"]
    goes_with_it = "its jokes, systems, outputs and jobs. Studies keep their items and ratings."

    def delete_model(self, request: HttpRequest, obj: models.Corpus) -> None:
        # Outside the admin's one transaction, which would keep raters waiting to the end.
        transaction.on_commit(lambda: delete_corpus(obj))


@admin.register(models.System)
class SystemAdmin(DeletableRecord):
    list_display = ["name", "corpus", "kind", "checkpoint"]
    list_select_related = ["corpus", "checkpoint"]
    list_filter = ["corpus"]
    goes_with_it = "its outputs and ablations. Studies keep their items and ratings."

    def delete_model(self, request: HttpRequest, obj: models.System) -> None:
        transaction.on_commit(lambda: delete_system(obj))


@admin.register(models.Study)
class StudyAdmin(DeletableRecord):
    list_display = ["name", "simulated", "corpus_name", "design", "state", "created_at"]
    goes_with_it = "its items and its raters' links. Nobody has rated anything in it."

    def may_delete(self, record: models.Study | None) -> bool:
        return record is not None and not (
            models.Rating.objects.filter(rater__study=record).exists()
            or models.Exclusion.objects.filter(rater__study=record).exists()
        )


@admin.register(models.Rating)
class RatingAdmin(Record):
    list_display = ["pk", "rater__study", "rater", "item", "scores", "skipped", "simulated"]
    list_select_related = ["rater__study", "item"]
    list_filter = ["rater__study"]
    readonly_fields = ["simulated"]

    @admin.display(boolean=True)
    def simulated(self, rating: models.Rating) -> bool:
        return rating.rater.study.simulated


def register(
    model: type[Model], columns: list[str], *, filters: Sequence[str] = (), **options: Any
) -> None:
    admin.site.register(model, Record, list_display=columns, list_filter=filters, **options)


register(
    models.Joke,
    ["key", "setup", "punchline", "split", "offensive"],
    filters=["corpus", "split", "offensive"],
    search_fields=["=key", "setup", "punchline"],
)
register(models.Checkpoint, ["model", "corpus", "preset", "seed", "created"], filters=["corpus"])
register(models.Output, ["joke", "system", "punchline"], filters=["system__corpus", "system"])
register(models.Job, ["title", "kind", "state", "created"], filters=["state"])
register(models.Chunk, ["pk", "job", "state", "attempts", "progress"], filters=["state"])
register(models.Worker, ["name", "queues", "busy_with", "heartbeat"])
register(models.StudySystem, ["name", "study", "kind"], filters=["study"])
register(models.Item, ["setup", "punchline", "system", "role"], filters=["study", "role"])
register(models.Place, ["number", "study", "size"], filters=["study"])
register(
    models.Rater,
    ["name", "study", "status", "consented_at"],
    filters=["study", "status"],
    list_select_related=["study"],  # and not the place, with its long lists of items
)
register(models.Exclusion, ["rater", "reason", "excluded_by", "excluded_at", "undone_at"])
