"""Corpora and their jokes."""

import hashlib

from django.db import models

from evaluation.models.imports import Imported
from evaluation.names import find_named
from modeling.examples import Example, Triple


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class Corpus(Imported):
    name = models.CharField(max_length=100, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    # Kept by `corpora.fingerprints`, so that staleness is told without reading every joke.
    split_fingerprint = models.CharField(max_length=64, blank=True)
    triples_fingerprint = models.CharField(max_length=64, blank=True)
    demo_inputs = models.CharField(max_length=8, blank=True)  # a digest, if the demo made it

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Corpus:
        return find_named(cls, name, created_by="import_jokes")


class Joke(Imported):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="jokes")
    # The id that users see. It is a hash, so ordering by it is a shuffle that never changes.
    key = models.CharField(max_length=17)
    setup = models.TextField()
    punchline = models.TextField(blank=True)  # blank where outputs came with no human reference
    split = models.CharField(max_length=5, choices=Split)
    offensive = models.BooleanField(default=False)
    triples = models.JSONField(default=list, blank=True)  # [subject, relation, object] lists
    entities = models.JSONField(default=list, blank=True)  # labels of the linked entities

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_joke_per_key")]
        indexes = [models.Index(fields=["corpus", "split", "key", "import_id"])]

    def __str__(self) -> str:
        return self.setup

    @staticmethod
    def key_for(setup: str, punchline: str) -> str:
        """The same on every machine; the letter keeps a spreadsheet from reading a number."""
        return "j" + hashlib.blake2b(f"{setup}\0{punchline}".encode(), digest_size=8).hexdigest()

    def example(self) -> Example:
        return Example(self.setup, self.punchline, tuple(Triple(*row) for row in self.triples))


class SetAside(Imported):
    """A retelling of a dev or test joke, remembered so that importing it again changes nothing."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="set_aside")
    identity = models.CharField(max_length=16)

    def __str__(self) -> str:
        return self.identity
