"""Writes reference_vectors.json. It needs sentence-transformers, which the tests do not."""

import json
import tempfile
from pathlib import Path

TEXTS = [
    "The parcel came late, and the box was broken.",
    "¿Cuándo llegará mi reembolso? 服务很好，谢谢！",
    " ".join(f"Driver {n} was {'kind' if n % 3 else 'rude'}." for n in range(18)),
]
NAMES = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "distilbert/distilbert-base-uncased",
    "intfloat/e5-small-v2",
    "FacebookAI/roberta-base",
]
PROMPT, N_KEPT = "Classify this review: ", 64


def starts(model):
    return (
        model.encode(TEXTS, normalize_embeddings=True)[:, :N_KEPT].astype(float).round(4).tolist()
    )


if __name__ == "__main__":
    from huggingface_hub import snapshot_download
    from sentence_transformers import SentenceTransformer, __version__

    with tempfile.TemporaryDirectory() as cache:
        wanted = {"cache_dir": cache, "allow_patterns": ["*.json", "*.safetensors", "*.txt"]}
        folders = {name: snapshot_download(name, **wanted) for name in NAMES}
        vectors = {name: starts(SentenceTransformer(folder)) for name, folder in folders.items()}
        prompted = SentenceTransformer(
            folders[NAMES[0]], prompts={"p": PROMPT}, default_prompt_name="p"
        )
        vectors["with a prompt"] = starts(prompted)
        prompted.set_pooling_include_prompt(False)
        vectors["with a prompt that is not pooled"] = starts(prompted)
    stored = {"by": f"sentence-transformers {__version__}", "texts": TEXTS, "prompt": PROMPT}
    Path(__file__).with_name("reference_vectors.json").write_text(
        json.dumps(stored | {"vectors": vectors}) + "\n"
    )
