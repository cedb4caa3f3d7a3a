"""Small synthetic data with a planted cause."""

import numpy as np
import pandas as pd
from scipy import sparse

TOPICS = {
    "food": ["café", "crème brûlée", "寿司", "🍕", "борщ", "ΨΩΜΟΣ", "Straße"],
    "work": ["budget", "réunion", "会议", "📈", "İstanbul", "बैठक", "اجتماع"],
    "rain": ["umbrella", "ﬂood", "雨", "☔️", "βροχή", "𐐀𐐨", "ฝนตก"],
}
FILLERS = ["the", "a", "today!", "it's", "(so)", "42", "so\u00a0so", "well,\twell", "e\u0301"]


def messages(n_rows=120, seed=0):
    """Text in many scripts and both cases, with an identifier, categories, numbers and dates."""
    random = np.random.RandomState(seed)
    Y = pd.DataFrame(random.rand(n_rows, 3) < 0.4, columns=list(TOPICS)).astype(int)
    texts = []
    for row in Y.to_numpy():
        words = [
            w
            for on, ws in zip(row, TOPICS.values(), strict=True)
            for w in random.choice(ws, 3 * on)
        ]
        text = " ".join(random.permutation([*words, *random.choice(FILLERS, 4)]))
        texts.append(text.upper() if random.rand() < 0.3 else text)
    days = pd.to_timedelta(random.uniform(-400, 900, n_rows), "D").round("s")
    X = pd.DataFrame(
        {
            "text": texts,
            "sender": random.choice(["Mum", "my boss", "bank"], n_rows),
            "folder": pd.Categorical(
                random.choice(["in", "out", "spam"], n_rows), ["in", "out", "spam"]
            ),
            "size": random.lognormal(size=n_rows),
            "sent": pd.Timestamp("1970-06-01") + days,
        }
    )
    X = X.mask(random.rand(*X.shape) < 0.03)
    Y["weekend"] = (X["sent"].dt.day_of_week > 4).astype(int)
    Y["boss"] = (X["sender"] == "my boss").astype(int)
    return X, Y


def bags(n_rows=140, seed=0):
    """Counts of 60 words, of which the first four give the labels, beside one plain number."""
    random = np.random.RandomState(seed)
    Y = (random.rand(n_rows, 4) < 0.3).astype(int)
    X = random.poisson(0.1, (n_rows, 61)).astype(float)
    X[:, :4] += Y * random.poisson(3, Y.shape)
    X[:, -1] = random.normal(5000, 1000, n_rows)
    X[random.rand(*X.shape) < 0.005] = np.nan
    return sparse.csr_matrix(X), Y


SUBJECTS = {
    "card": ["my card", "the debit card", "a new card"],
    "refund": ["a refund", "the refund", "my money back"],
    "login": ["my password", "the login", "a locked password"],
}


def tickets(n_tagged=40, n_blank=20, seed=0):
    """Rows of an id, a text and its true tags. Some have no tag, and no two have the same text."""
    random, rows = np.random.RandomState(seed), {}
    openings = ["Please help with", "I am asking about", "There is trouble with", "What about"]
    endings = ["today", "again", "at once", "this week", "if you can", "for my aunt"]
    while len(rows) < n_tagged + n_blank:
        tags = [tag for tag in SUBJECTS if random.rand() < 0.45]
        subjects = " and ".join(random.choice(SUBJECTS[tag]) for tag in tags) or "the weather"
        rows[f"{random.choice(openings)} {subjects} {random.choice(endings)}"] = sorted(tags)
    return [(f"{number:03}", *row) for number, row in enumerate(rows.items(), start=1)]
