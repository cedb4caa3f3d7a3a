"""The model and its parts, in Python and in Java."""

import pickle
import pickletools
from dataclasses import FrozenInstanceError, replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import encoder_folder, halves
from samples import bags, messages
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from twins import back_from_java, twin_answers

import pyweka_ps as ps
from pyweka_ps._part import Part
from pyweka_ps._settings import OBJECTIVE
from pyweka_ps.evaluation import trained_model
from pyweka_ps.model import Model, SoftVote


class SoftPowerset(ps.LabelPowerset):
    combiner = SoftVote()


@cache
def models():
    """Between them they hold every part."""
    train, test = halves(ps.load_dataset("sample"), 160)
    estimators = {
        "ps": ps.PrunedSets(learner="J48"),
        "eps": ps.EnsemblePrunedSets(n_estimators=3),
        "rakel": ps.RAkEL(2, 2, "random", "top-2"),
        "rm": ps.LabelRanking(0.3, learner="SMO -M"),
        "cc": ps.ClassifierChain("random", learner="NaiveBayes"),
        "ecc": ps.EnsembleClassifierChains(3),
        "distribution": ps.PrunedSets(scores_from="distribution", learner="NaiveBayes"),
        "soft": SoftPowerset(learner="NaiveBayes"),
    }
    found = {name: (each.fit(train).model_, test.X) for name, each in estimators.items()}
    constant = ps.BinaryRelevance().fit(train.X, np.c_[train.Y, np.ones(len(train.Y))])
    found["bm"] = constant.model_, test.X
    mixed = {
        "mixed": ps.BinaryRelevance(learner="SMO -M"),
        "mixed, chain": ps.ClassifierChain(),
        "mixed, stock": ps.LabelRanking(0.3, learner="NaiveBayes"),
    }
    mixed["python, chain"] = ps.ClassifierChain(learner=GaussianNB())
    found["outside"] = trained_model(LinearSVC(), train), test.X
    cps = ps.CalibratedPrunedSets().fit(train)
    for objective in OBJECTIVE.words:
        found[objective] = cps.set_params(objective=objective).model_, test.X
    first, *others = train.label_names
    nested = train.with_codebook([{"tag": name, "parent": first} for name in (first, *others)])
    found["rules"] = ps.CalibratedPrunedSets().fit(nested).model_, test.X
    X, Y = bags()
    found["cps, sparse"] = ps.CalibratedPrunedSets().fit(X[:100], Y[:100]).model_, X[100:]
    mixed["mixed, cps"] = ps.CalibratedPrunedSets()
    mixed["mixed, meaning"] = ps.CalibratedPrunedSets(embeddings=encoder_folder())
    new = messages(40, seed=1)[0]
    binned = ps.WekaFilter("Discretize -B 3"), ps.BinaryRelevance(learner="NaiveBayes")
    found["filter"] = trained_model(make_pipeline(*binned), train), test.X
    texts = ps.Dataset("messages", *messages())
    scaled = ps.WekaFilter("Standardize"), ps.CalibratedPrunedSets()
    found["filter, cps"] = trained_model(make_pipeline(*scaled), texts), new
    words = ps.WekaFilter("StringToWordVector"), ps.BinaryRelevance()
    found["filter, words"] = trained_model(make_pipeline(*words), texts), new
    return found | {name: (each.fit(*messages()).model_, new) for name, each in mixed.items()}


def tags_of(model):
    def within(value):
        if isinstance(value, Part):
            return {value.tag} | within(tuple(value.stored().values()))
        return set().union(*map(within, value)) if isinstance(value, tuple) else set()

    parts = model.encoders, model.members, model.combiner, model.rule
    return within((*parts, model.familiarity, model.tag_rules))


@pytest.mark.parametrize("tag", Part.by_tag)
def test_every_tag_gives_the_same_answers_in_python_in_a_file_and_in_java(tag):
    holding = [(model, X) for model, X in models().values() if tag in tags_of(model)]
    assert holding, f"add a model with a '{tag}' part"
    is_needed = tag != "familiarity"  # No answer depends on it, so Java does without.
    assert any(m.has_twin for m, _ in holding) == (Part.by_tag[tag].has_twin or not is_needed)
    for model, X in holding:
        chosen, scores, _ = model.answers(X)
        assert 0 < chosen.mean() < 1
        loaded = Model.from_bytes(model.to_bytes())
        assert tags_of(loaded) == tags_of(model)
        np.testing.assert_array_equal(loaded.answers(X)[:2], (chosen, scores))
        if not model.has_twin:
            continue
        java_chosen, java_scores = twin_answers(model, X)
        np.testing.assert_array_equal(java_chosen, chosen)
        # The two languages may round a logarithm differently; votes have none.
        np.testing.assert_allclose(java_scores, scores, rtol=0, atol=1e-9 * bool(model.encoders))


def test_every_model_with_a_twin_comes_back_from_java():
    for name, (model, X) in models().items():
        if model.has_twin:
            back = back_from_java(model)
            assert tags_of(back) == tags_of(model), name
            back = Model.from_bytes(back.to_bytes())
            np.testing.assert_allclose(back.answers(X)[:2], model.answers(X)[:2], atol=1e-9)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("most_deviations", 0.5),
        ("smoothing", 0.2),
        ("logits_per_margin", 1),
        ("sharpness", 1),
        ("bends", np.array([-3.0, -2, -1, 0])),
        ("unvoted_share", 0.5),
        ("sets_summed", 1),
    ],
)
def test_a_constant_is_taken_from_the_file_in_both_languages(name, value):
    def changed(part):
        if isinstance(part, tuple):
            return tuple(map(changed, part))
        if hasattr(part, "heads"):
            return replace(part, heads=changed(part.heads))
        return replace(part, **{name: value}) if hasattr(part, name) else part

    model, X = models()["accuracy"]
    parts = {n: changed(getattr(model, n)) for n in ("encoders", "members", "combiner", "rule")}
    other = Model.from_bytes(replace(model, **parts).to_bytes())
    chosen, scores, _ = other.answers(X)
    assert not np.allclose((chosen, scores), model.answers(X)[:2], atol=1e-6)
    np.testing.assert_allclose(twin_answers(other, X), (chosen, scores), rtol=0, atol=1e-9)


def test_the_twins_cover_every_engine():
    engines = {member.engine for model, _ in models().values() for member in model.members}
    assert engines >= {"fast", "stock", "constant"}


def test_a_soft_vote_keeps_the_mass_of_classes_that_share_a_label():
    # ZeroR's distribution is each class's count plus one: ab 4, a 2, c 2.
    Y = [[1, 1, 0]] * 3 + [[1, 0, 0], [0, 0, 1]]
    model = SoftPowerset(learner="ZeroR").fit(np.zeros((5, 1)), Y)
    assert model.predict_proba([[0]]).tolist() == [[6 / 8, 4 / 8, 2 / 8]]


def test_a_model_stands_by_itself_and_cannot_be_changed(tmp_path):
    model, X = models()["eps"]
    model.save(tmp_path / "m")
    np.testing.assert_array_equal(Model.load(tmp_path / "m").predict(X), model.predict(X))
    with pytest.raises(FrozenInstanceError):
        model.rule = None
    with pytest.raises(FrozenInstanceError):
        model.rule.value = 0
    with pytest.raises(ValueError, match="read-only"):
        model.members[0].table[0] = True
    with pytest.raises(TypeError):
        model.recipe.settings["p"] = 2


def test_a_part_from_elsewhere_is_not_saved_as_its_parent(tmp_path):
    class Halved(SoftVote):
        pass

    with pytest.raises(ps.PywekaError, match="Halved is not a part"):
        replace(models()["soft"][0], combiner=Halved()).save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("tuned", [False, True])
def test_a_pickle_holds_the_model_file_and_no_private_name(tuned, sample):
    estimator = ps.TunedCV(ps.RAkEL(), cv=2, max_k=2) if tuned else ps.RAkEL()
    estimator.fit(sample)
    held = [value for _, value, _ in pickletools.genops(pickle.dumps(estimator))]
    assert estimator.model_.to_bytes() in held
    modules = {value for value in held if isinstance(value, str) and "pyweka_ps" in value}
    assert modules and not any("._" in module for module in modules)


@pytest.mark.parametrize("y", [np.array(["no", "yes"], dtype=object), np.int8([-1, 1])])
def test_two_classes_keep_their_type(y):
    estimator = ps.BinaryRelevance().fit([[0], [1]], y)
    predicted = pickle.loads(pickle.dumps(estimator)).predict([[0], [1]])
    assert (predicted.dtype, predicted.tolist()) == (y.dtype, y.tolist())


class TestLabelsInMeka:
    X = pd.DataFrame({"x": [0.0, 1.0]})

    def answers(self, trained, given):
        model = ps.LabelPowerset().fit(self.X, pd.DataFrame(np.eye(2), columns=trained)).model_
        return twin_answers(model, self.X, given)[0].tolist()

    @pytest.mark.parametrize(
        ("trained", "given"),
        [("a b", "b a"), ("a b", "b- a-"), ("a- b-", "b a"), ("a a-", "a- a"), ("a a-", "a-- a-")],
    )
    def test_go_by_name_with_or_without_its_dash(self, trained, given):
        assert self.answers(trained.split(), given.split()) == [[0, 1], [1, 0]]

    def test_go_by_position_if_they_had_no_names(self):
        assert self.answers([0, 1], ["b", "a"]) == [[1, 0], [0, 1]]

    @pytest.mark.parametrize("given", ["b c", "b- c-", "c d"])
    def test_with_other_names_are_refused(self, given):
        with pytest.raises(Exception, match="trained with the label 'a', which is not among"):
            self.answers(["a", "b"], given.split())
