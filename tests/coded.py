"""Made-up survey answers with a codebook. Each tag has its words, but a text may lack them."""

import numpy as np
import pandas as pd

CODEBOOK = pd.DataFrame(
    [
        ("Money", "", ""),
        ("fees", "Money", ""),
        ("refund", "Money", ""),
        ("Tech", "", ""),
        ("app", "Tech", ""),
        ("cards", "", ""),
        ("No answer", "", "x"),
    ],
    columns=["tag", "parent", "alone"],
)
WORDS = {
    "fees": ["fee", "charge", "costly", "price"],
    "refund": ["refund", "repay", "reimburse", "returned"],
    "Tech": ["computer", "network", "server", "outage"],
    "app": ["app", "login", "screen", "update"],
    "cards": ["card", "visa", "debit", "plastic"],
    "No answer": ["nothing", "unsure", "whatever", "nope"],
}
FILLERS = "today really please again very still just my the was about and so it".split()  # noqa: SIM905


def answers(n_rows, seed=0, told=0.8):
    """In the north, twice as many have fees."""
    random, rows = np.random.RandomState(seed), []
    for _ in range(n_rows):
        region = random.choice(["north", "south"])
        rates = [0.5 if region == "north" else 0.25, 0.2, 0.1, 0.25, 0.2, 0]
        tags = [tag for tag, rate in zip(WORDS, rates, strict=True) if random.rand() < rate]
        tags = tags or ["No answer"]
        words = [w for tag in tags if random.rand() < told for w in random.choice(WORDS[tag], 2)]
        text = " ".join(random.permutation([*words, *random.choice(FILLERS, 6)]))
        rows.append((text, region, random.choice(["a", "b"]), ";".join(tags)))
    return pd.DataFrame(rows, columns=["text", "region", "half", "tags"])


def partly(frame, n_tagged):
    return frame.assign(tags=frame["tags"].where(frame.index < n_tagged))


def has(frame, tag, column="tags"):
    return frame[column].fillna("").str.split(";").map(lambda tags: tag in tags)
