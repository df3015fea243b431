"""The one training loop."""

import itertools
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import save_file

from modeling.batching import Batcher, Encoded, by_length, endless_batches
from modeling.checkpoint import WEIGHTS, Check, Stage, replacing
from modeling.errors import UserError
from modeling.networks.base import Network
from modeling.presets import Schedule
from modeling.training.precision import mixed_precision
from modeling.training.progress import Progress
from modeling.training.resuming import Tally, resume, save_unfinished

SAVE_EVERY_SECONDS = 60
MAX_GRADIENT_NORM = 1.0
LOSS_MEMORY = 0.98
CURVE_POINTS = 30


def seed_torch(seed: str) -> None:
    torch.manual_seed(random.Random(seed).getrandbits(63))


def learning_rate(schedule: Schedule, update: int) -> float:
    """Up in a line through the warm-up, then down in a line to nothing. Updates count from 1."""
    falling = (schedule.updates + 1 - update) / max(schedule.updates + 1 - schedule.warm_up, 1)
    return schedule.learning_rate * min(update / schedule.warm_up, falling, 1.0)


@dataclass
class Loop:
    """One stage. Each update's batch and dropout follow from the seed and the update's number,
    so a resumed stage needs no saved random state.
    """

    network: Network
    batcher: Batcher
    train: Sequence[Encoded]
    dev: Sequence[Encoded]
    schedule: Schedule
    seed: str
    folder: Path

    def __post_init__(self) -> None:
        self.network.to(self.batcher.device).train()
        self.optimizer = torch.optim.AdamW(
            self.network.parameters(),
            betas=(0.9, 0.98),
            weight_decay=self.schedule.weight_decay,
            fused=True,
        )
        self.tally: Tally = resume(self.folder, self.network, self.optimizer)
        # Dividing by a batch's own size would make the pieces of short punchlines count for more.
        mean_length = sum(len(example.punchline) for example in self.train) / len(self.train)
        self.usual_pieces = mean_length * min(self.schedule.batch_size, len(self.train))

    def run(self, start: Progress, on_progress: Callable[[Progress], None]) -> Stage:
        """Train to the end of the schedule, leaving the best weights in the folder."""
        schedule, tally = self.schedule, self.tally
        checks, points = (_spread(n, schedule.updates) for n in (schedule.checks, CURVE_POINTS))
        batches = endless_batches(self.train, schedule.batch_size, self.seed)
        first_pieces, first_cpu = tally.pieces, time.process_time() - tally.cpu_seconds
        started = saved = time.perf_counter()

        # The start is on the curve but is never kept: its knowledge layers have learned nothing.
        if tally.update == 0 and schedule.checks > 1 and self.dev:
            loss = self._measure(self.train[: schedule.batch_size])
            tally.history.append(Check(0, loss, self._measure(self.dev)))
        for examples in itertools.islice(batches, tally.update, schedule.updates):
            self.update(examples)
            if tally.update in checks:
                self._check(tally.loss)
            elif tally.update in points:
                tally.history.append(Check(tally.update, tally.loss, dev_loss=None))
            tally.cpu_seconds = time.process_time() - first_cpu
            now = time.perf_counter()
            speed = (tally.pieces - first_pieces) / (now - started)
            done = replace(start, update=tally.update, history=tuple(tally.history))
            try:
                on_progress(replace(done, loss=tally.loss, tokens_per_second=speed))
            except BaseException:
                save_unfinished(self.folder, self.network, self.optimizer, tally)
                raise
            if now - saved >= SAVE_EVERY_SECONDS:
                save_unfinished(self.folder, self.network, self.optimizer, tally)
                saved = time.perf_counter()

        history = tuple(tally.history)
        return Stage(start.stage, schedule, history, tally.kept, tally.pieces, tally.cpu_seconds)

    def update(self, examples: Sequence[Encoded]) -> None:
        tally = self.tally
        tally.update += 1
        seed_torch(f"{self.seed} {tally.update}")
        self.optimizer.param_groups[0]["lr"] = learning_rate(self.schedule, tally.update)
        with mixed_precision():
            loss = self.network.loss(self.batcher.batch(examples))
        if not loss.isfinite():
            raise UserError(f"Training diverged at update {tally.update}. Try another --seed.")
        (loss / self.usual_pieces).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()

        pieces = sum(len(example.punchline) for example in examples)
        tally.pieces += pieces
        tally.recent_loss = LOSS_MEMORY * tally.recent_loss + loss.item()
        tally.recent_pieces = LOSS_MEMORY * tally.recent_pieces + pieces

    def _measure(self, examples: Sequence[Encoded]) -> float:
        loss = mean_loss(self.network.eval(), self.batcher, examples)
        self.network.train()
        return loss

    def _check(self, loss: float) -> None:
        dev_loss = self._measure(self.dev) if self.dev else None
        self.tally.history.append(Check(self.tally.update, loss, dev_loss))
        if dev_loss is None or dev_loss == min(self.tally.dev_losses):
            self.tally.kept = self.tally.update
            with replacing(self.folder / WEIGHTS) as draft:
                save_file(self.network.state_dict(), draft)


def _spread(count: int, updates: int) -> set[int]:
    """Evenly spaced updates, the last one among them."""
    return {math.ceil(updates * number / count) for number in range(1, count + 1)}


@torch.no_grad()
def mean_loss(network: Network, batcher: Batcher, examples: Sequence[Encoded]) -> float:
    """Nats for each piece of the punchlines."""
    total = sum(network.loss(batcher.batch(batch)).item() for batch in by_length(examples, 32))
    return total / sum(len(example.punchline) for example in examples)
