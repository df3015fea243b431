"""The sizes and schedules that models are trained with. Imports no torch."""

from dataclasses import dataclass

MODELS = ("gru", "copynet", "transformer", "knowledge")


@dataclass(frozen=True)
class Vocabulary:
    """At most `size` pieces learned from train, or the ready-made model at `url`."""

    size: int
    url: str = ""


@dataclass(frozen=True)
class Limits:
    """Caps in pieces. A longer set-up keeps its end; a punchline or a label keeps its start."""

    setup: int = 96
    punchline: int = 48
    label: int = 8


@dataclass(frozen=True)
class Sizes:
    """`blocks` is the depth of the Transformer's encoder, and again of its decoder."""

    width: int
    blocks: int
    heads: int
    feed_forward: int
    recurrent_width: int
    dropout: float


@dataclass(frozen=True)
class Schedule:
    """One stage of training. The dev loss is measured `checks` times, last at the very end."""

    updates: int
    batch_size: int
    learning_rate: float
    warm_up: int
    checks: int
    dev_jokes: int
    weight_decay: float = 0.0


@dataclass(frozen=True)
class Preset:
    """The Transformers train in two steps; the GRU models in one."""

    name: str
    vocabulary: Vocabulary
    limits: Limits
    sizes: Sizes
    first_step: Schedule
    second_step: Schedule
    recurrent: Schedule

    @property
    def updates(self) -> int:
        """What each model gets."""
        return self.first_step.updates + self.second_step.updates


# A hundred jokes give their best dev loss before a model can spell, so the demo checks only once.
DEMO = Preset(
    name="demo",
    vocabulary=Vocabulary(1200),
    limits=Limits(setup=32, punchline=20),
    sizes=Sizes(width=64, blocks=2, heads=4, feed_forward=128, recurrent_width=64, dropout=0.0),
    first_step=Schedule(320, 16, learning_rate=5e-3, warm_up=30, checks=1, dev_jokes=100),
    second_step=Schedule(80, 16, learning_rate=2e-3, warm_up=10, checks=1, dev_jokes=100),
    recurrent=Schedule(400, 16, learning_rate=1e-2, warm_up=10, checks=1, dev_jokes=100),
)

# On 75,000 jokes, a first step of 6,000 updates leaves the second nothing to do but overfit.
LAPTOP = Preset(
    name="laptop",
    vocabulary=Vocabulary(4000),
    limits=Limits(),
    sizes=Sizes(width=256, blocks=3, heads=4, feed_forward=768, recurrent_width=256, dropout=0.15),
    first_step=Schedule(4000, 64, 2e-3, warm_up=300, checks=4, dev_jokes=2000, weight_decay=0.1),
    second_step=Schedule(4500, 64, 1e-3, warm_up=100, checks=9, dev_jokes=2000, weight_decay=0.1),
    recurrent=Schedule(8500, 64, 3e-3, warm_up=100, checks=8, dev_jokes=2000, weight_decay=0.1),
)

PAPER = Preset(
    name="paper",
    vocabulary=Vocabulary(25_000, url="https://nlp.h-its.org/bpemb/en/en.wiki.bpe.vs25000.model"),
    limits=Limits(),
    sizes=Sizes(width=512, blocks=4, heads=8, feed_forward=2048, recurrent_width=256, dropout=0.1),
    first_step=Schedule(75_000, 16, learning_rate=1e-3, warm_up=4000, checks=30, dev_jokes=2000),
    second_step=Schedule(25_000, 16, learning_rate=1e-3, warm_up=4000, checks=25, dev_jokes=2000),
    recurrent=Schedule(100_000, 16, learning_rate=1e-3, warm_up=1000, checks=40, dev_jokes=2000),
)

PRESETS = {preset.name: preset for preset in (DEMO, LAPTOP, PAPER)}
