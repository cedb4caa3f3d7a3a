"""The vectors that tag keeps beside its output."""

import pandas as pd
import pytest
from encoder_samples import forget_texts
from helpers import cli, data_file

pytestmark = pytest.mark.slow


@pytest.fixture
def tag(with_encoder, texts_read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(data_file("banking.csv")).sample(650, random_state=0, ignore_index=True)
    frame.assign(tags=frame["tags"].where(frame.index < 80)).to_csv("sheet.csv", index=False)

    def run(source, output, *options):
        forget_texts()
        texts_read.clear()
        return cli("tag", source, "--tags", "tags", "-o", output, *options).stderr

    return run


def test_the_next_round_encodes_only_what_is_new_and_answers_alike(tag, texts_read, tmp_path):
    (tmp_path / "done.csv").touch(0o600)
    assert "Saved done.csv.vectors" in tag("sheet.csv", "done.csv") and len(texts_read) > 600
    assert (tmp_path / "done.csv.vectors").stat().st_mode & 0o777 == 0o600
    done = pd.read_csv("done.csv", dtype=str)
    done.loc[100:104, "tags"] = "mortgage advice"
    done.to_csv("corrected.csv", index=False)
    tag("corrected.csv", "quick.csv")
    assert "mortgage advice" in texts_read and len(texts_read) < 20
    assert "vectors" not in tag("corrected.csv", "slow.csv", "--no-vectors")
    assert len(texts_read) > 600 and not (tmp_path / "slow.csv.vectors").exists()
    assert (tmp_path / "quick.csv").read_bytes() == (tmp_path / "slow.csv").read_bytes()


def test_a_file_of_another_encoder_or_a_damaged_one_is_not_used(tag, copy, texts_read, tmp_path):
    tag("sheet.csv", "done.csv", "--embeddings", copy("own", pooling={"pooling_mode": "cls"}))
    tag("sheet.csv", "done.csv")
    assert len(texts_read) > 600
    content = bytearray((path := tmp_path / "done.csv.vectors").read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    assert "done.csv.vectors cannot be read" in tag("sheet.csv", "done.csv")
    assert len(texts_read) > 600
