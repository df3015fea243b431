"""How an import is all or nothing, though it is written in many short transactions.

Each row carries its import's id, and stays hidden for as long as an `OpenImport` has that id.
"""

from django.db import models


class OpenImport(models.Model):
    # Random, so that no later import takes the id of rows that are already in use.
    id = models.BigIntegerField(primary_key=True)
    corpus_name = models.CharField(max_length=100)
    abandoned = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"import into {self.corpus_name}"


class FinishedManager[Row: models.Model](models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(import_id__in=OpenImport.objects.values("id"))


class Imported(models.Model):
    import_id = models.BigIntegerField(default=0, editable=False)

    objects = FinishedManager()

    class Meta:
        abstract = True
