from pyweka_ps.embeddings import _kept, _of_files

EXPORTED = "Xenova/all-MiniLM-L6-v2"  # It has only an ONNX graph.
KNOWN = {
    "animals": ["dog", "cat", "horse", "rabbit", "sheep", "cow", "goat", "wolf"],
    "fruit": ["apple", "pear", "banana", "cherry", "plum", "grape", "lemon", "melon"],
    "vehicles": ["car", "bus", "truck", "train", "tram", "van", "bicycle", "taxi"],
}
TEXTS = [f"we saw a {word} over there" for words in KNOWN.values() for word in words]
TAGS = [[tag] for tag, words in KNOWN.items() for _ in words]
NEW = [f"we saw a {word} over there" for word in ("zebra", "mango", "motorbike")]
ANSWERS = [[tag] for tag in KNOWN]


def forget_texts():
    """As a new process would."""
    _kept.kept_for.cache_clear()
    _of_files._loaded.cache_clear()
