"""Text to SentencePiece pieces and back."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from modeling.errors import UserError

UNKNOWN, START, END = 0, 1, 2
# BPEmb has no padding piece, and no text holds the start piece.
PAD = START

RESERVED_PIECES = 3 + 256
MAX_LEARNING_TEXTS = 200_000
MAX_LEARNING_CHARACTERS = 1000
DIGITS_TO_ZERO = str.maketrans("123456789", "000000000")


class Tokenizer:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = SentencePieceProcessor()
        self._processor.load_from_serialized_proto(model)
        # BPEmb was learned from lower case with every digit a 0, and knows nothing else.
        self._lacks_capitals = UNKNOWN in self._processor.encode("A")
        self._lacks_digits = UNKNOWN in self._processor.encode("1")

    @classmethod
    def load(cls, path: Path) -> Tokenizer:
        try:
            tokenizer = cls(path.read_bytes())
        except OSError as error:
            raise UserError(f"Cannot read the tokenizer {path}: {error.strerror}.") from error
        except RuntimeError as error:
            raise UserError(f"{path} is not a SentencePiece model.") from error
        processor = tokenizer._processor
        if (processor.unk_id(), processor.bos_id(), processor.eos_id()) != (UNKNOWN, START, END):
            raise UserError(f"The pieces of {path} must begin <unk>, <s>, </s>, as BPEmb's do.")
        return tokenizer

    @classmethod
    def learn(cls, texts: Sequence[str], *, size: int) -> Tokenizer:
        """A cased vocabulary of at most `size` pieces. Rare characters fall back to bytes."""
        stride = len(texts) // MAX_LEARNING_TEXTS + 1
        sample = [text[:MAX_LEARNING_CHARACTERS] for text in texts[::stride]]
        # SentencePiece refuses an alphabet that is larger than the vocabulary.
        alphabet = [character for character, _ in Counter("".join(sample)).most_common()]
        room = (size - RESERVED_PIECES) // 2
        blank_out = {ord(character): " " for character in alphabet[room:]}
        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(text.translate(blank_out) for text in sample),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=0.9999,
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._processor)

    def encode(self, text: str) -> list[int]:
        if self._lacks_capitals:
            text = text.lower()
        if self._lacks_digits:
            text = text.translate(DIGITS_TO_ZERO)
        return self._processor.encode(text)

    def decode(self, pieces: Sequence[int]) -> str:
        return " ".join(self._processor.decode(list(pieces)).split())

    def starts_word(self, piece: int) -> bool:
        return self._processor.id_to_piece(piece).startswith("▁")

    def is_writable(self, piece: int) -> bool:
        """Whether the piece is printable text by itself, unlike a control or half a character."""
        if self._processor.is_unknown(piece) or self._processor.is_control(piece):
            return False
        text = self._processor.decode([piece])
        if self._processor.is_byte(piece):
            return "!" <= text <= "~"
        return text.isprintable() and "\N{REPLACEMENT CHARACTER}" not in text
