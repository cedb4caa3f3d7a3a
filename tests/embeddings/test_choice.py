"""What "auto" chooses, what the encoder is given, and a user's own encoder."""

import gc
import pickle
import random
import weakref

import numpy as np
import pandas as pd
import pytest
from encoder_samples import ANSWERS, NEW, TAGS, TEXTS
from helpers import data_file, encoder_folder, require_text_extra
from sklearn.base import clone

import pyweka_ps as ps
from pyweka_ps.embeddings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, encoder_for_training
from pyweka_ps.embeddings._language import ENGLISH, NO_LANGUAGE, OTHER, language_of
from pyweka_ps.model import Meaning

GERMAN = {
    "Tiere": ["Hund", "Katze", "Pferd", "Hase", "Schaf", "Kuh", "Ziege", "Wolf"],
    "Obst": ["Apfel", "Birne", "Banane", "Kirsche", "Pflaume", "Traube", "Zitrone", "Melone"],
}
PREAMBLE = "".join(f"Clause {'abcdefgh'[n % 8] * (1 + n // 8)} binds us. " for n in range(300))


def rows(file, count):
    frame = pd.read_csv(data_file(file), keep_default_na=False).drop_duplicates("text")
    frame = frame.sample(count, random_state=0)
    return frame["text"].tolist(), [tags.split(";") if tags else [] for tags in frame["tags"]]


def encoders_of(model):
    return [member.encoder for member in model.members_ if isinstance(member, Meaning)]


def strings(parts, between, size):
    draw = random.Random(0)
    return [between.join(draw.choices(parts, k=size)) for _ in range(100)]


def formulas():
    return strings(["C", "CC", "c1ccccc1", "C(=O)O", "N", "Cl", "O", "[N+](=O)[O-]"], "", 9)


@pytest.mark.parametrize(
    ("file", "language"),
    [
        ("banking.csv", ENGLISH),
        ("goemotions-test.csv.bz2", ENGLISH),
        ("patient-feedback.csv.bz2", ENGLISH),
        *((f"brighter-{code}-train.csv.bz2", OTHER) for code in ("esp", "chn", "ukr", "ibo")),
    ],
)
def test_the_language_is_told_from_few_texts_or_from_short_ones(file, language):
    require_text_extra()
    texts, _ = rows(file, 300)
    assert {language_of(texts[at : at + 15]) for at in range(0, 300, 15)} == {language}
    assert language_of([" ".join(text.split()[:2]) for text in texts]) == language
    assert language_of([text.upper() for text in texts]) == language


def test_a_mixed_sheet_is_not_english_but_one_with_a_stray_text_is():
    require_text_extra()
    (english, _), (spanish, _) = rows("banking.csv", 200), rows("brighter-esp-train.csv.bz2", 25)
    assert language_of(english + spanish) == OTHER and language_of(english + spanish[:2]) == ENGLISH


def test_formulas_and_codes_are_in_no_language():
    require_text_extra()
    codes = strings([f"{letter}{n}.{n % 7}" for letter in "AEJK" for n in range(10, 60)], " ", 5)
    proteins = strings("ACDEFGHIKLMNPQRSTVWY", "", 90)
    genes = strings("ACGT", "", 80)
    assert {*map(language_of, (formulas(), codes, proteins, genes, [""]))} == {NO_LANGUAGE}


def test_words_among_codes_are_still_words():
    require_text_extra()
    texts, _ = rows("banking.csv", 100)
    keys = strings("0123456789abcdef", "", 500)
    assert language_of([f"{key} {text}" for key, text in zip(keys, texts, strict=True)]) == ENGLISH
    shops = strings(["TESCO STORES", "AMZN MKTP", "UBER TRIP", "POS 4471", "LEEDS GB"], " ", 3)
    assert language_of(shops) == ENGLISH


def test_formulas_are_not_encoded(with_encoder, texts_read):
    model = ps.CalibratedPrunedSets().fit(
        formulas(), [["a"] * ("Cl" in f) + ["b"] for f in formulas()]
    )
    assert not encoders_of(model) and not texts_read


def test_german_gets_the_multilingual_encoder(with_encoder):
    encoder_folder(MULTILINGUAL_ENCODER)
    sentence = "Dort drüben haben wir etwas gesehen: {}".format
    texts = [sentence(word) for words in GERMAN.values() for word in words]
    model = ps.CalibratedPrunedSets().fit(texts, [[tag] for tag in GERMAN for _ in range(8)])
    assert encoders_of(model) == [MULTILINGUAL_ENCODER]
    assert model.predict_tags([*map(sentence, ["Löwe", "Erdbeere"])]) == [["Tiere"], ["Obst"]]


@pytest.mark.slow
def test_an_encoder_that_does_not_help_is_left_out_after_a_trial(with_encoder, texts_read):
    texts, tags = rows("banking.csv", 700)
    assert encoders_of(ps.CalibratedPrunedSets().fit(texts, tags)) == [ENGLISH_ENCODER]
    encoder_folder(MULTILINGUAL_ENCODER)
    texts, tags = rows("brighter-ibo-train.csv.bz2", 700)  # A language that it does not know.
    texts_read.clear()
    model = ps.CalibratedPrunedSets().fit(texts, tags)
    assert not encoders_of(model) and 400 < len(texts_read) < 520 and model.model_.has_twin
    assert encoders_of(ps.CalibratedPrunedSets(embeddings=MULTILINGUAL_ENCODER).fit(texts, tags))


def test_a_preamble_is_not_read(with_encoder, texts_read):
    def letters(texts):
        return [
            f"Case {100 + n} was opened. {PREAMBLE}{t}. {PREAMBLE}" for n, t in enumerate(texts)
        ]

    fitted = ps.CalibratedPrunedSets().fit(letters(TEXTS), TAGS)
    model = pickle.loads(pickle.dumps(fitted))
    assert model.predict_tags(letters(NEW)) == ANSWERS
    assert f"{NEW[0]}." in texts_read and not any("Case" in text for text in texts_read)


class Own:
    def __init__(self, shift=0.0):
        self.shift, self.seen = shift, []

    def encode(self, texts):
        self.seen += texts
        return (encoder_for_training(ENGLISH_ENCODER).features(texts, ()) + self.shift).tolist()


def test_any_object_with_encode_is_an_encoder(with_encoder, tmp_path):
    own = Own()
    model = clone(ps.CalibratedPrunedSets(embeddings=own)).fit(TEXTS, TAGS)
    assert model.embeddings is own and model.predict_tags(NEW) == ANSWERS
    clone(model).fit(TEXTS, TAGS)
    assert [own.seen.count(text) for text in TEXTS] == [1] * len(TEXTS)
    assert pickle.loads(pickle.dumps(model)).predict_tags(NEW) == ANSWERS

    model.save(path := tmp_path / "m")
    loaded = ps.load_model(path, embeddings=Own(shift=1e-4))  # As on another device.
    assert pickle.loads(pickle.dumps(loaded)).predict_tags(NEW) == ANSWERS
    for wrong, cause in (
        (None, "that object"),
        (ENGLISH_ENCODER, "that object"),
        (Own(0.02), "checksum"),
    ):
        with pytest.raises(ps.PywekaError, match=cause):
            ps.load_model(path, embeddings=wrong).predict(NEW)


def test_an_object_is_not_kept_alive(with_encoder):
    own = Own()
    ps.CalibratedPrunedSets(embeddings=own).fit(TEXTS, TAGS).predict(NEW)
    reference = weakref.ref(own)
    del own
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda texts: np.ones(len(texts)), "the shape"),
        (lambda texts: np.full((len(texts), 3), np.nan), "NaN"),
        (lambda texts: {"dense": 1}, "a dict"),
    ],
)
def test_an_objects_wrong_answer_is_named(answer, cause):
    own = type("Odd", (), {"encode": staticmethod(answer)})()
    with pytest.raises(ps.PywekaError, match=f"Odd.encode must give .* {cause}"):
        ps.CalibratedPrunedSets(embeddings=own).fit(TEXTS, TAGS)
