"""The tokenizer that a run trains with: given, downloaded, or learned from train."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from modeling.checkpoint import TOKENIZER, replacing
from modeling.errors import UserError
from modeling.examples import Example
from modeling.presets import Vocabulary
from modeling.tables.sources import load
from modeling.tokenizer import Tokenizer
from modeling.training.workspace import keyed_folder, locked


def tokenizer_for(
    vocabulary: Vocabulary,
    train: Sequence[Example],
    *,
    workspace: Path,
    while_waiting: Callable[[], None],
) -> Tokenizer:
    texts = [] if vocabulary.url else [t for joke in train for t in (joke.setup, joke.punchline)]
    folder = keyed_folder(workspace, "vocabulary", asdict(vocabulary), texts)
    with locked(folder, while_waiting):
        if not (folder / TOKENIZER).exists():
            with replacing(folder / TOKENIZER) as draft:
                if vocabulary.url:
                    _download(vocabulary.url, draft)
                else:
                    draft.write_bytes(Tokenizer.learn(texts, size=vocabulary.size).model)
    return Tokenizer.load(folder / TOKENIZER)


def _download(url: str, path: Path) -> None:
    try:
        path.write_bytes(load(url).content)
        # A hotel's login page must not be kept as the tokenizer.
        Tokenizer.load(path)
    except UserError as error:
        raise UserError(
            f"Could not get the tokenizer from {url} ({str(error).removesuffix('.')}). "
            "Get the file another way, and pass it to `humorlab train` with --tokenizer."
        ) from error
