"""Starting training and generation."""

from typing import Any

from django import forms

from evaluation.forms.base import LARGEST_SEED, Form
from evaluation.models import Corpus, Job, Split, System
from evaluation.names import LONGEST_NAME
from evaluation.systems.generation import Ablation, start_generation
from evaluation.systems.training import DEFAULT_PRESET, DEFAULT_SEED, start_training
from modeling.presets import MODELS, PRESETS


class TrainingForm(Form):
    title = "Train models"
    introduction = (
        "Each model is a job of its own. Training one again with other settings replaces its "
        "checkpoint and outputs; studies keep the items that they have."
    )
    action = "Start training"

    models = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    preset = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial=DEFAULT_PRESET,
        help_text="demo takes minutes and laptop hours; paper has the paper's sizes.",
    )
    seed = forms.IntegerField(initial=DEFAULT_SEED, min_value=0, max_value=LARGEST_SEED)
    name = forms.CharField(
        label="Name (optional)",
        max_length=LONGEST_NAME,
        required=False,
        help_text="Makes a further system, and leaves the model's own as it is. For one model.",
    )

    def __init__(self, corpus: Corpus, *args: Any) -> None:
        able = [model for model in MODELS if model != "knowledge" or corpus.triples_fingerprint]
        super().__init__(*args, initial={"models": able})
        self.corpus = corpus
        self.offer("models", MODELS)
        self.offer("preset", PRESETS)

    def start(self) -> list[Job]:
        return start_training(self.corpus, **self.cleaned_data)


class GenerationForm(Form):
    title = "Generate outputs"
    introduction = "The workers write the punchlines that are still missing."
    action = "Start generating"

    names = forms.MultipleChoiceField(
        label="Systems",
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="With none chosen, every trained system writes.",
    )
    split = forms.ChoiceField(widget=forms.RadioSelect, initial=Split.TEST)
    limit = forms.IntegerField(
        label="Limit (optional)",
        min_value=1,
        required=False,
        help_text="A sample of this many set-ups, the same for every system.",
    )
    ablation = forms.ChoiceField(
        required=False,
        help_text="Adds a system: the knowledge model without its own triples, or any model "
        "with the consensus of many samples in place of beam search, which is slow.",
    )

    def __init__(self, corpus: Corpus, *args: Any) -> None:
        super().__init__(*args)
        self.corpus = corpus
        writers = corpus.systems.exclude(kind__in=[System.Kind.IMPORTED, System.Kind.TRIVIAL])
        self.offer("names", writers.values_list("name", flat=True))
        self.offer("split", [Split.TEST.value, Split.DEV.value])
        self.offer("ablation", Ablation, blank="none")
        if not writers.exists():
            del self.fields["names"]

    def start(self) -> list[Job]:
        return start_generation(self.corpus, **self.cleaned_data)
