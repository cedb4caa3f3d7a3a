"""The speed of the sentence encoders and of ``tag``, each beside a peer in the same run.

python experiments/text_speed.py [encoders] [tag]
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from earlier import RELEASE, environment_of
from measure import Measured, chosen_parts, in_child, machine, print_table, repeat, whole_process

from pyweka_ps.embeddings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, encoder_for_training

PLAIN_FILE = "Xenova/all-MiniLM-L6-v2"
N_TEXTS, BATCH, ROUNDS = 500, 32, 3
N_ROWS, N_TAGGED, N_CORRECTED = 5000, 300, 100
Encode = Callable[[list[str]], object]


def read(file: str) -> pd.DataFrame:
    return pd.read_csv(Path(os.environ["PYWEKA_PS_DATA"], file), keep_default_na=False)


def ours(name: str) -> Encode:
    encoder = encoder_for_training(name)
    assert encoder is not None
    return lambda texts: encoder.features(texts, (), jobs=1)


def plain_file(_: str) -> Encode:
    """The publisher's ONNX graph, on padded batches of texts of about one length."""
    import onnxruntime
    from huggingface_hub import hf_hub_download

    from pyweka_ps.embeddings._network import _tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(PLAIN_FILE, "onnx/model.onnx"), options)
    tokenize = _tokenizer(Path(hf_hub_download(PLAIN_FILE, "tokenizer.json")))

    def encode(texts: list[str]) -> None:
        tokens = sorted((tokenize(text, True) for text in texts), key=len)
        for batch in (tokens[at : at + BATCH] for at in range(0, len(tokens), BATCH)):
            ids = np.array([each + [0] * (len(batch[-1]) - len(each)) for each in batch])
            given = {"input_ids": ids, "attention_mask": 1 * (ids > 0), "token_type_ids": 0 * ids}
            session.run(None, given)

    return encode


def sentence_transformers(name: str) -> Encode:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    return SentenceTransformer(name, device="cpu").encode


def encoding(contender: str, name: str, file: str) -> Callable[[], float]:
    """Its answer is the texts in a second, of new texts in each round."""
    encode, texts = CONTENDERS[contender](name), list(dict.fromkeys(read(file)["text"]))
    encode(texts[-BATCH:])

    def work() -> float:
        seconds = []
        for start in range(0, ROUNDS * N_TEXTS, N_TEXTS):
            started = time.perf_counter()
            encode(texts[start : start + N_TEXTS])
            seconds.append(time.perf_counter() - started)
        return N_TEXTS / median(seconds)

    return work


def encoders_table() -> None:
    rows = []
    for name, file, peer in (
        (ENGLISH_ENCODER, "feelings-english.csv", "The plain ONNX file"),
        (ENGLISH_ENCODER, "banking.csv", "The plain ONNX file"),
        (MULTILINGUAL_ENCODER, "brighter-esp-train.csv.bz2", "sentence-transformers"),
        (MULTILINGUAL_ENCODER, "brighter-ukr-train.csv.bz2", "sentence-transformers"),
    ):
        theirs, own = (in_child(__file__, each, name, file).answer for each in (peer, "Ours"))
        rows.append([file, peer, f"{theirs:.0f}", f"{own:.0f}", f"{own / theirs:.1f}"])
    print_table("Texts a second", ("Texts", "Peer", "Its rate", "Ours", "Ratio"), rows)


def rounds_of_tagging(file: str) -> dict[str, Measured]:
    """It works in the current folder."""
    truth = read(file).sample(N_ROWS, random_state=0).reset_index(drop=True)
    truth.assign(tags=truth["tags"].where(truth.index < N_TAGGED)).to_csv("a.csv", index=False)

    def tag(source: str, output: str, *options: str, **env: str) -> Measured:
        command = "-m", "pyweka_ps", "tag", source, "--tags", "tags", "-o", output, *options
        return whole_process([sys.executable, *command], **env)

    found = {RELEASE: tag("a.csv", "old.csv", **environment_of()), "Now": tag("a.csv", "b.csv")}
    done = pd.read_csv("b.csv", keep_default_na=False, dtype=str)
    corrected = done.index[N_TAGGED:][:N_CORRECTED]
    done.loc[corrected, "tags"] = truth["tags"][corrected]
    done.to_csv("b.csv", index=False)
    found["Again"] = tag("b.csv", "c.csv")
    found["Words alone"] = tag("b.csv", "d.csv", "--embeddings", "none", "--no-vectors")
    return found


def tag_table() -> None:
    rows, home = [], Path.cwd()
    for file in ("goemotions-test.csv.bz2", "patient-feedback.csv.bz2"):
        runs = []
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                runs.append(rounds_of_tagging(file))
                os.chdir(home)
        seconds = [median(run[title].seconds for run in runs) for title in runs[0]]
        rows.append([file, *(f"{each:.1f} s, {each / seconds[0]:.2f}" for each in seconds)])
    print_table(
        f"tag on {N_ROWS:,} rows, and the share of {RELEASE}'s time", ("Sheet", *runs[0]), rows
    )


CONTENDERS = {
    "Ours": ours,
    "The plain ONNX file": plain_file,
    "sentence-transformers": sentence_transformers,
}
PARTS = {"encoders": encoders_table, "tag": tag_table}

if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        repeat(encoding(*json.loads(sys.argv[2])), most_runs=1)
    else:
        parts = chosen_parts(PARTS, __doc__)
        print(f"Measured on {machine()}.")
        for part in parts:
            part()
