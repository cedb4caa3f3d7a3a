import json
import pickle
import socket
import zipfile

import numpy as np
import pytest
from encoder_samples import ANSWERS, EXPORTED, KNOWN, NEW, TAGS, TEXTS, forget_texts
from helpers import COMMAND, INPUTS, cli, encoder_folder, process, python
from meka_helpers import PACKAGE, library, meka_scores, write_for_meka
from samples import tickets
from twins import twin_answers

import pyweka_ps as ps
from pyweka_ps.data import with_columns
from pyweka_ps.embeddings import ENGLISH_ENCODER, encoder_for_training
from pyweka_ps.meka import export_model
from pyweka_ps.model import Meaning
from pyweka_ps.study import run_study


@pytest.fixture(scope="module")
def model():
    encoder_folder()
    return ps.CalibratedPrunedSets(embeddings=ENGLISH_ENCODER).fit(TEXTS, TAGS)


def test_it_knows_words_that_no_training_row_has(with_encoder):
    assert ps.CalibratedPrunedSets().fit(TEXTS, TAGS).predict_tags(NEW) == ANSWERS
    assert ps.CalibratedPrunedSets(embeddings="none").fit(TEXTS, TAGS).predict_tags(NEW) != ANSWERS


def test_a_rows_answer_does_not_depend_on_its_batch_or_on_threads(model, copy):
    texts = [*NEW, "", "a very long text " * 400]
    together = model.predict_proba(texts + [f"row {n}" for n in range(500)])[: len(texts)]
    forget_texts()
    fresh = pickle.loads(pickle.dumps(model)).set_params(embeddings=copy("new"), n_jobs=1)
    np.testing.assert_array_equal([fresh.predict_proba([text])[0] for text in texts], together)


def test_each_text_is_encoded_once_across_folds(sheet, copy, texts_read):
    cli("evaluate", sheet, "--tags", "tags", "--cv", "2x2", "--embeddings", copy("own"))
    assert set(TEXTS) <= set(texts_read) and len(texts_read) == len(set(texts_read))


def test_a_model_takes_its_own_encoder_anywhere_and_no_other(sheet, copy, write, tmp_path):
    trained = cli("train", sheet, "--tags", "tags", "--embeddings", copy("a"), "-o", tmp_path / "m")
    assert "checksum" in trained.stdout and "it holds no training row" in trained.stdout
    predict = "predict", tmp_path / "m", write("\n".join(["text", *NEW]), "new.csv"), "--as-tags"
    assert cli(*predict).stdout.split()[1:] == list(KNOWN)
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert "which is not here" in cli(*predict, ok=False).stderr
    assert cli(*predict, "--embeddings", moved).stdout.split()[1:] == list(KNOWN)
    assert ps.load_model(tmp_path / "m", embeddings=moved).predict_tags(NEW) == ANSWERS
    other = copy("c", pooling={"pooling_mode_max_tokens": True})
    assert "with the checksum" in cli(*predict, "--embeddings", other, ok=False).stderr
    assert "cannot be none" in cli(*predict, "--embeddings", "None", ok=False).stderr


def test_the_model_holds_no_rows_vector(with_encoder, tmp_path):
    _, texts, tags = map(list, zip(*tickets(), strict=True))
    texts[0], tags[0] = "Zebulon has a rare disease of the liver", ["other"]
    model = ps.CalibratedPrunedSets().fit(texts, tags)
    (expert,) = (member for member in model.members_ if isinstance(member, Meaning))
    secret = encoder_for_training(ENGLISH_ENCODER).features(texts[:1], ())[0]
    of_vector = slice(-len(secret) - 2 * len(expert.names), -2 * len(expert.names))
    weights = np.vstack([head.weights.rows.toarray()[:, of_vector] for head in expert.heads])
    assert (abs(weights @ secret) <= 0.5 * np.linalg.norm(weights, axis=1)).all()
    model.save(tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as archive:
        assert b"zebulon" not in archive.read("model.json").lower()


def test_a_stored_model_keeps_its_answers(with_encoder):
    encoder_folder(EXPORTED)
    stored = INPUTS.parent / "stored" / "format-3"
    answers = json.loads((stored / "meaning.json").read_text())
    found = ps.load_model(stored / "meaning.pyweka").predict_proba(list(answers))
    np.testing.assert_allclose(found, list(answers.values()), atol=1e-5)  # Processors round apart.


def test_explain_names_the_word_that_only_the_encoder_knows(model):
    assert model.explain(NEW[:1])[0]["animals"].pro[0].value == "zebra"


@pytest.mark.slow
def test_it_says_so_before_a_download_and_goes_on_without_one(with_encoder, sheet, tmp_path):
    train = *COMMAND, "train", sheet, "--tags", "tags", "-o", tmp_path / "m"
    with socket.socket() as refusing:  # It is bound, and does not listen.
        refusing.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        offline = {
            "HF_HUB_CACHE": tmp_path / "cache",
            "HF_ENDPOINT": address,
            "no_proxy": "127.0.0.1",
        }
        done = process(*train, **offline)
        said = "The texts are in English", "Downloading the", "with words alone"
        assert sorted(said, key=done.stderr.index) == list(said)
        assert "Encoder" not in done.stdout
        asked = process(*train, "--embeddings", ENGLISH_ENCODER, ok=False, **offline)
        assert "could not be downloaded" in asked.stderr and "Traceback" not in asked.stderr


def test_without_the_extra_one_line_names_it(model, with_encoder, tmp_path):
    model.save(tmp_path / "m")
    code = f"""
    import sys
    sys.modules["onnxruntime"] = None
    import pyweka_ps as ps
    for _ in range(2):
        ps.CalibratedPrunedSets().fit({TEXTS}, {TAGS})
    try:
        ps.load_model(sys.argv[1]).predict(["a dog"])
    except ps.PywekaError as fault:
        print(fault)
    """
    done = python(code, tmp_path / "m")
    assert (
        len(done.stderr.splitlines()) == 1 and "[text]" in done.stderr and "[text]" in done.stdout
    )


def test_a_study_runs_again_when_auto_changes_its_meaning(sheet, tmp_path, monkeypatch):
    study = {
        "cv": 2,
        "datasets": {"d": {"data": str(sheet), "tags": "tags"}},
        "methods": {"cps": {}},
    }
    words = run_study(study, tmp_path / "out").rows
    monkeypatch.setenv("PYWEKA_PS_EMBEDDINGS", str(encoder_folder()))
    meanings = run_study(study, tmp_path / "out").rows
    assert all(a["accuracy"] < b["accuracy"] for a, b in zip(words, meanings, strict=True))


@pytest.mark.slow
def test_meka_uses_an_encoder_only_when_asked(with_encoder, tmp_path):
    library()
    train = with_columns(ps.Dataset("d", [{"text": text} for text in TEXTS], TAGS))
    test = with_columns(ps.Dataset("d", [{"text": text} for text in NEW], ANSWERS))
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    model = ps.CalibratedPrunedSets().fit(train)
    export_model(model, tmp_path / "m.model")
    (exported,) = meka_scores("", files[1], tmp_path / "m.model")
    np.testing.assert_array_equal(exported >= 0.5, test.Y)
    plain, asked = meka_scores(*files, PACKAGE + "PyCPS", PACKAGE + "PyCPS -embeddings auto")
    np.testing.assert_allclose(asked, exported, atol=1e-9)
    on_words = ps.CalibratedPrunedSets(embeddings="none").fit(train)
    np.testing.assert_array_equal(plain >= 0.5, on_words.predict(test.X))
    assert abs(plain - asked).max() > 0.1


@pytest.mark.parametrize(
    "method", [ps.CalibratedPrunedSets(embeddings="none"), ps.BinaryRelevance()]
)
def test_a_script_without_spaces_works_on_words_alone(method):
    data = ps.load_file(INPUTS / "sheets" / "thai.csv", tags="tags")
    model, new = method.fit(data.take(slice(18))), data.take(slice(18, None))
    np.testing.assert_array_equal(model.predict(new.X), new.Y)
    np.testing.assert_array_equal(twin_answers(model.model_, new.X)[0], new.Y)
    strongest = model.explain(new.X[:1])[0]["card"].pro[0].value
    assert len(strongest) < 8 and set(strongest) & set("บัตรเครดิต")


def test_telemetry_is_off_before_the_libraries_are_imported(with_encoder, tmp_path):
    code = """
    import os, sys
    seen = {}
    def note(event, args):
        if event == "import" and args[0] in ("onnxruntime", "huggingface_hub"):
            seen[args[0]] = [os.environ.get(f"{n}_DISABLE_TELEMETRY") for n in ("ORT", "HF_HUB")]
    def watch(frame, event, called):
        if event == "c_call" and called.__name__ == "disable_telemetry_events":
            seen["for Windows"] = True
    sys.addaudithook(note)
    from pyweka_ps.embeddings import encoder_for_training
    sys.setprofile(watch)
    encoder_for_training("auto", ["This is what we saw over there"]).features(["a dog"], ())
    print(sorted(seen.items()))
    """
    unset = {"ORT_DISABLE_TELEMETRY": None, "HF_HUB_DISABLE_TELEMETRY": None}
    on = ["1", "1"]
    expected = [("for Windows", True), ("huggingface_hub", on), ("onnxruntime", on)]
    assert python(code, **unset).stdout.strip() == str(expected)
