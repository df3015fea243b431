"""An unfinished stage on disk: weights, Adam's moments and counters, in one safetensors file."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn
from torch.optim import Optimizer

from modeling.checkpoint import Check, replacing

RESUME = "resume.safetensors"


@dataclass
class Tally:
    """How far a stage has come. `recent_loss` and `recent_pieces` are sums that fade."""

    update: int = 0
    kept: int = 0
    pieces: int = 0
    cpu_seconds: float = 0.0
    recent_loss: float = 0.0
    recent_pieces: float = 0.0
    history: list[Check] = field(default_factory=list)

    @property
    def loss(self) -> float:
        return self.recent_loss / self.recent_pieces

    @property
    def dev_losses(self) -> list[float]:
        """Those measured after some training."""
        return [c.dev_loss for c in self.history if c.update and c.dev_loss is not None]


def save_unfinished(folder: Path, network: nn.Module, optimizer: Optimizer, tally: Tally) -> None:
    tensors = dict(network.state_dict())
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    with replacing(folder / RESUME) as draft:
        save_file(tensors, draft, {"tally": TypeAdapter(Tally).dump_json(tally).decode()})


def resume(folder: Path, network: nn.Module, optimizer: Optimizer) -> Tally:
    """Put back what `save_unfinished` left, if anything."""
    if not (folder / RESUME).exists():
        return Tally()
    with safe_open(folder / RESUME, "pt") as file:
        network.load_state_dict({name: file.get_tensor(name) for name in network.state_dict()})
        saved = optimizer.state_dict()
        # A parameter that has had no gradient yet has no moments.
        for key in set(file.keys()) - set(network.state_dict()):
            index, name = key.split("/")
            saved["state"].setdefault(int(index), {})[name] = file.get_tensor(key).clone()
        optimizer.load_state_dict(saved)
        return TypeAdapter(Tally).validate_json(file.metadata()["tally"])
