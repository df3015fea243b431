import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from modeling.checkpoint import TOKENIZER
from modeling.errors import UserError
from modeling.presets import Vocabulary
from modeling.tables import limits
from tests.modeling import toys


@pytest.fixture
def served(tmp_path):
    """The file that a local server offers, and a preset that downloads it."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/bpe.model"
        yield tmp_path / "bpe.model", replace(toys.preset(), vocabulary=Vocabulary(400, url))
        server.shutdown()


def test_a_ready_made_vocabulary_is_downloaded_once(served, tmp_path):
    file, preset = served
    file.write_bytes(toys.TOKENIZER.model)
    toys.train("gru", tmp_path / "workspace", preset=preset)
    file.unlink()
    folder = toys.train("gru", tmp_path / "workspace", preset=preset, train=toys.JOKES)
    assert (folder / TOKENIZER).read_bytes() == toys.TOKENIZER.model


@pytest.mark.parametrize("page", [None, "<html>Please log in</html>"])
def test_a_failed_download_says_what_to_do_and_is_not_kept(served, tmp_path, page):
    file, preset = served
    if page:
        file.write_text(page)
    with pytest.raises(UserError, match="--tokenizer"):
        toys.train("gru", tmp_path / "workspace", preset=preset)
    file.write_bytes(toys.TOKENIZER.model)
    assert toys.train("gru", tmp_path / "workspace", preset=preset).exists()


def test_a_download_past_the_size_limit_is_refused(served, tmp_path, monkeypatch):
    file, preset = served
    file.write_bytes(toys.TOKENIZER.model)
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(UserError, match=r"over the limit.*--tokenizer"):
        toys.train("gru", tmp_path / "workspace", preset=preset)


def test_a_given_file_takes_the_place_of_the_download(served, tmp_path):
    _, preset = served
    (tmp_path / "mine").write_bytes(toys.TOKENIZER.model)
    folder = toys.train("gru", tmp_path / "space", preset=preset, tokenizer_file=tmp_path / "mine")
    assert (folder / TOKENIZER).read_bytes() == toys.TOKENIZER.model
