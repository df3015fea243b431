"""What training reports as it goes. Imports no torch."""

from dataclasses import dataclass

from modeling.checkpoint import Check, Stage


@dataclass(frozen=True)
class Progress:
    """Losses are in nats for each punchline piece, and None until first measured."""

    stage: str
    update: int
    updates: int
    earlier: tuple[Stage, ...] = ()
    history: tuple[Check, ...] = ()
    loss: float | None = None
    tokens_per_second: float = 0.0

    @property
    def dev_loss(self) -> float | None:
        measured = (check.dev_loss for check in reversed(self.history))
        return next((loss for loss in measured if loss is not None), None)

    @property
    def all_updates(self) -> int:
        """Those made in this stage and the earlier ones."""
        return self.update + sum(stage.schedule.updates for stage in self.earlier)
