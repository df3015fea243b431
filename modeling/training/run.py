"""From jokes to a finished checkpoint, through the stages that a model needs."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from safetensors.torch import load_file

from modeling import checkpoint
from modeling.allocator import memory_reused
from modeling.batching import Batcher
from modeling.errors import UserError
from modeling.examples import Example
from modeling.fingerprint import as_read_by, fingerprint
from modeling.networks.catalog import NETWORKS, best_device
from modeling.presets import MODELS, Preset, Schedule
from modeling.tokenizer import Tokenizer
from modeling.training.loop import Loop, seed_torch
from modeling.training.progress import Progress
from modeling.training.resuming import RESUME
from modeling.training.vocabulary import tokenizer_for
from modeling.training.workspace import keyed_folder, locked


def train_model(
    model: str,
    *,
    train: Sequence[Example],
    dev: Sequence[Example],
    preset: Preset,
    seed: int,
    workspace: Path,
    tokenizer_file: Path | None = None,
    on_progress: Callable[[Progress], None],
) -> Path:
    """The folder of a finished checkpoint, inside `workspace`.

    Finished stages are reused and an interrupted one resumes. `on_progress` is called after every
    update, and each second spent waiting for another process; an exception from it cancels.
    """
    if model not in MODELS:
        raise UserError(f"There is no model {model!r}. Choose from {', '.join(MODELS)}.")
    if not any(char.isalnum() for joke in train for char in joke.punchline):
        raise UserError("The train split has no jokes to learn from. Run `humorlab import_jokes`.")
    if model == "knowledge" and not any(joke.triples for joke in train):
        raise UserError("No joke in the train split has triples. Run `humorlab link_knowledge`.")

    if tokenizer_file:
        tokenizer = Tokenizer.load(tokenizer_file)
    else:
        waiting = partial(on_progress, Progress("vocabulary", 0, 1))
        tokenizer = tokenizer_for(
            preset.vocabulary, sorted(train), workspace=workspace, while_waiting=waiting
        )
    run = Run(train, dev, preset, seed, workspace, tokenizer, on_progress)
    if model in ("gru", "copynet"):
        return run.stage(model, model, preset.recurrent)
    # The baseline takes the same second step on the same batches, so only knowledge differs.
    return run.stage(f"{model}, step 2", model, preset.second_step, after=run.first_step())


@dataclass(frozen=True)
class Run:
    train: Sequence[Example]
    dev: Sequence[Example]
    preset: Preset
    seed: int
    workspace: Path
    tokenizer: Tokenizer
    on_progress: Callable[[Progress], None]

    def first_step(self) -> Path:
        return self.stage("transformer, step 1", "transformer", self.preset.first_step)

    def stage(self, name: str, model: str, schedule: Schedule, after: Path | None = None) -> Path:
        """Finish one stage, unless that has been done. Its record, written last, says so."""
        record = partial(
            checkpoint.Record,
            format_version=checkpoint.FORMAT_VERSION,
            model=model,
            preset=self.preset.name,
            seed=self.seed,
            fingerprint=fingerprint(model, self.train, self.dev),
            tokenizer_sha256=hashlib.sha256(self.tokenizer.model).hexdigest(),
            sizes=self.preset.sizes,
            limits=self.preset.limits,
        )
        inputs = asdict(record(stages=())), asdict(schedule), after and after.name
        folder = keyed_folder(self.workspace, model, *inputs)
        earlier = checkpoint.read_record(after).stages if after else ()
        start = Progress(name, 0, schedule.updates, earlier)
        with locked(folder, partial(self.on_progress, start)):
            if not (folder / checkpoint.RECORD).exists():
                with memory_reused():
                    stage = self._loop(model, schedule, after, folder).run(start, self.on_progress)
                with checkpoint.replacing(folder / checkpoint.TOKENIZER) as draft:
                    draft.write_bytes(self.tokenizer.model)
                checkpoint.write_record(folder, record(stages=(*earlier, stage)))
            (folder / RESUME).unlink(missing_ok=True)
        return folder

    def _loop(self, model: str, schedule: Schedule, after: Path | None, folder: Path) -> Loop:
        seed = f"{self.seed} {'second' if after else 'first'}"
        seed_torch(seed)
        network = NETWORKS[model](len(self.tokenizer), self.preset.sizes)
        if after:
            network.load_state_dict(load_file(after / checkpoint.WEIGHTS), strict=False)
        batcher = Batcher(self.tokenizer, self.preset.limits, best_device())
        train = _sample(as_read_by(model, self.train), schedule.updates * schedule.batch_size, seed)
        dev = _sample(as_read_by(model, self.dev), schedule.dev_jokes, "dev")
        encoded = [[batcher.encode(joke) for joke in jokes] for jokes in (train, dev)]
        return Loop(network, batcher, encoded[0], encoded[1], schedule, seed, folder)


def _sample(jokes: Sequence[Example], most: int, seed: str) -> list[Example]:
    return random.Random(seed).sample(jokes, min(most, len(jokes)))
