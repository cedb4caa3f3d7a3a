import json
import shutil
from pathlib import Path

import pytest
from encoder_samples import TAGS, TEXTS, forget_texts
from helpers import encoder_folder

from pyweka_ps.embeddings import ENGLISH_ENCODER
from pyweka_ps.embeddings._network import Network

FILES = {
    "pooling": "1_Pooling/config.json",
    "sentences": "sentence_bert_config.json",
    "prompts": "config_sentence_transformers.json",
    "modules": "modules.json",
    "config": "config.json",
    "dense": "2_Dense/config.json",
}


@pytest.fixture
def copy(tmp_path):
    """Makes a folder with an encoder, and with these files of settings in place of its own."""

    def make(name, of=ENGLISH_ENCODER, **settings):
        folder = tmp_path / name
        shutil.copytree(
            encoder_folder(of), folder, copy_function=lambda a, b: Path(b).symlink_to(a)
        )
        for key, content in settings.items():
            path = folder / FILES[key]
            path.parent.mkdir(exist_ok=True)
            path.unlink(missing_ok=True)  # Or the download would be written to.
            path.write_text(json.dumps(content))
        return folder

    return make


@pytest.fixture
def sheet(write):
    lines = (f"{text},{tag}\n" for text, (tag,) in zip(TEXTS, TAGS, strict=True))
    return write("text,tags\n" + "".join(lines))


@pytest.fixture
def texts_read(monkeypatch):
    """What the networks read from now on."""
    forget_texts()
    seen, read = [], Network.read

    def noting(network, text):
        seen.extend([text] * (text != "a"))  # That one tries the network out.
        return read(network, text)

    monkeypatch.setattr(Network, "read", noting)
    return seen
