"""Encoders as they are published."""

import json
from pathlib import Path

import numpy as np
import pytest
from encoder_samples import EXPORTED, NEW, TAGS, TEXTS
from helpers import cli, encoder_folder, require_text_extra
from sklearn.preprocessing import normalize

import pyweka_ps as ps
from pyweka_ps.embeddings import (
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    START_ONLY,
    Identity,
    encoder_for_model,
    encoder_for_training,
)
from pyweka_ps.embeddings._hub import on_this_machine
from pyweka_ps.embeddings._network import _built

require_text_extra()
import onnx  # noqa: E402
from onnx import helper, numpy_helper  # noqa: E402
from safetensors.numpy import load_file, save_file  # noqa: E402

REFERENCE = json.loads(Path(__file__).with_name("reference_vectors.json").read_text())
MODULES = [
    {"path": path, "type": f"sentence_transformers.models.{kind}"}
    for kind, path in (("Transformer", ""), ("Pooling", "1_Pooling"), ("Dense", "2_Dense"))
]
MEAN = {"pooling_mode": "mean"}


def vectors(folder, texts=REFERENCE["texts"]):
    return encoder_for_training(str(folder)).features(texts, ())


def checksum(folder):
    return encoder_for_training(str(folder)).identity.checksum


def assert_as_recorded(found, name, tolerance=2e-4):
    recorded = np.array(REFERENCE["vectors"][name])
    np.testing.assert_allclose(found[:, : recorded.shape[1]], recorded, atol=tolerance)


def replace_graph(folder, change, **saving):
    graph = onnx.load(path := folder / "onnx" / "model.onnx")
    change(graph.graph)
    path.unlink()
    onnx.save(graph, path, **saving)


def with_dense(folder, seed=0):
    random = np.random.default_rng(seed)
    weights, biases = (random.standard_normal(size, np.float32) / 10 for size in ((20, 384), 20))
    save_file(
        {"linear.weight": weights, "linear.bias": biases}, folder / "2_Dense/model.safetensors"
    )
    return folder


@pytest.mark.parametrize("name", [ENGLISH_ENCODER, MULTILINGUAL_ENCODER])
def test_a_default_encoder_has_8_bits_and_nearly_its_makers_vectors(name):
    encoder_folder(name)
    assert encoder_for_training(name).identity.reading == "8-bit"
    assert_as_recorded(vectors(name), name, tolerance=0.025)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in REFERENCE["vectors"] if "/" in name][2:])
def test_any_other_has_its_makers_vectors(name, tmp_path, monkeypatch):
    encoder_folder(name)
    monkeypatch.setenv("PYWEKA_PS_CACHE", str(tmp_path))
    assert_as_recorded(vectors(name), name)
    (graph,) = tmp_path.glob("encoders/*.onnx")
    graph.unlink()


def test_a_graph_has_its_makers_vectors_with_a_prompt_or_none(copy):
    assert_as_recorded(vectors(copy("plain", EXPORTED)), ENGLISH_ENCODER)
    prompts = {"prompts": {"p": REFERENCE["prompt"], "query": "x"}, "default_prompt_name": "p"}
    assert_as_recorded(vectors(copy("a", EXPORTED, prompts=prompts)), "with a prompt")
    apart = copy("b", EXPORTED, prompts=prompts, pooling=MEAN | {"include_prompt": False})
    assert_as_recorded(vectors(apart), "with a prompt that is not pooled")
    unused = copy("c", EXPORTED, prompts=prompts | {"default_prompt_name": None})
    assert_as_recorded(vectors(unused), ENGLISH_ENCODER)


def test_no_8_bit_sum_can_saturate():
    encoder_folder()
    encoder, files = encoder_for_training(ENGLISH_ENCODER), on_this_machine(ENGLISH_ENCODER).files
    encoder.features(["a text that builds the graph"], ())
    graph = onnx.load(_built(files, encoder.identity.checksum)).graph
    constants = {each.name: each for each in graph.initializer}
    products = [node for node in graph.node if "MatMul" in node.op_type]
    largest = [abs(numpy_helper.to_array(constants[node.input[1]])).max() for node in products]
    assert len(largest) == 24 and 2 * 255 * int(max(largest)) < 2**15


def test_a_cache_that_cannot_be_written_costs_only_time(copy, write, monkeypatch):
    monkeypatch.setenv("PYWEKA_PS_CACHE", str(write("", "a file")))
    with pytest.warns(ps.PywekaWarning, match="PYWEKA_PS_CACHE"):
        found = vectors(copy("own", sentences={"max_seq_length": 200}))
    assert_as_recorded(found, ENGLISH_ENCODER, tolerance=0.025)


def test_pooling_comes_from_the_encoders_files(copy):
    old = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    first, mean = vectors(copy("cls", EXPORTED, pooling=old)), vectors(copy("plain", EXPORTED))
    assert first[0] @ mean[0] < 0.95 and np.linalg.norm(first, axis=1) == pytest.approx(1)
    newer = copy("newer", EXPORTED, pooling={"pooling_mode": "cls"})
    np.testing.assert_array_equal(vectors(newer), first)


def test_a_dense_layer_takes_the_pooled_vector(copy):
    modules = [*MODULES[:2], {"type": "sentence_transformers.models.Normalize"}, MODULES[2]]
    folder = with_dense(copy("own", modules=modules, dense={"activation_function": "nn.Tanh"}))
    layer = load_file(folder / "2_Dense" / "model.safetensors")
    wanted = np.tanh(vectors(ENGLISH_ENCODER) @ layer["linear.weight"].T + layer["linear.bias"])
    np.testing.assert_allclose(vectors(folder), normalize(wanted), atol=1e-5)


def test_a_graph_that_pools_by_itself_has_its_later_layers_too(copy):
    def add_output(graph):
        for name, value in (("first", 0), ("last", 20), ("axis", 1)):
            graph.initializer.append(numpy_helper.from_array(np.array([value]), name))
        graph.node.append(
            helper.make_node("ReduceMax", ["last_hidden_state"], ["most"], axes=[1], keepdims=0)
        )
        graph.node.append(
            helper.make_node("Slice", ["most", "first", "last", "axis"], ["sentence_embedding"])
        )
        graph.output.append(helper.make_tensor_value_info("sentence_embedding", 1, ["rows", 20]))

    folder = with_dense(copy("own", EXPORTED, modules=MODULES, pooling=MEAN, dense={}))
    replace_graph(folder, add_output)
    cut = copy("max", EXPORTED, pooling={"pooling_mode": "max"}, prompts={"truncate_dim": 20})
    np.testing.assert_allclose(vectors(folder), vectors(cut), atol=1e-5)


def test_the_checksum_covers_all_that_decides_a_vector(copy):
    def outside(name, change):
        folder = copy(name, EXPORTED)
        replace_graph(
            folder, lambda _: None, save_as_external_data=True, location="model.onnx.data"
        )
        with (folder / "onnx" / "model.onnx.data").open("r+b") as file:
            file.seek(-4, 2)
            file.write(change)
        return folder

    def dense(name, seed, activation):
        settings = {"activation_function": f"torch.nn.{activation}"}
        return with_dense(copy(name, modules=MODULES, dense=settings), seed)

    config = json.loads((encoder_folder() / "config.json").read_text())
    folders = [
        *(outside("a", bytes(4)), outside("b", bytes([0, 0, 128, 63]))),
        *(dense("c", 0, "Tanh"), dense("d", 1, "Tanh"), dense("e", 0, "Identity")),
        copy("f", prompts={"prompts": {"p": "q: "}, "default_prompt_name": "p"}),
        copy("g", config=config | {"num_attention_heads": 6}),
        copy("h", sentences={"max_seq_length": 100}),
        copy("plain"),
    ]
    assert len({*map(checksum, folders)}) == len(folders)
    assert checksum(folders[-1]) == checksum(ENGLISH_ENCODER)
    assert (vectors(folders[0]) != vectors(folders[1])).any()


def test_an_earlier_model_still_reads_only_the_start_with_no_later_layer(copy):
    prompts = {"prompts": {"p": "q: "}, "default_prompt_name": "p"}
    settings = {"modules": MODULES, "pooling": MEAN, "dense": {}, "prompts": prompts}
    folder = with_dense(copy("own", EXPORTED, **settings))
    stored = on_this_machine(str(encoder_folder(EXPORTED)), reading=START_ONLY).files.checksum()
    encoder = encoder_for_model("auto", Identity(str(folder), "", stored, START_ONLY))
    assert_as_recorded(encoder.features(REFERENCE["texts"], ()), ENGLISH_ENCODER)
    a, b = encoder.features(["word " * 600 + end for end in ("dog", "bus")], ())
    assert (a == b).all()


STATIC = [{"path": ".", "type": "sentence_transformers.models.StaticEmbedding"}]
LSTM = [*MODULES[:2], {"path": "2", "type": "sentence_transformers.models.LSTM"}]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"modules": STATIC}, "static model, such as model2vec"),
        ({"config": {"model_type": "model2vec"}}, "static model, such as model2vec"),
        ({"modules": LSTM}, "lists Transformer, Pooling, LSTM"),
        ({"modules": [{"type": "own.Transformer"}, MODULES[1]]}, "lists own.Transformer"),
        ({"modules": [MODULES[0], MODULES[1] | {"path": "../x"}]}, "outside its folder"),
        ({"modules": MODULES}, "has no 2_Dense/config.json"),
        ({"modules": MODULES, "dense": {"activation_function": "a.Mish"}}, "activation Mish"),
        ({"modules": MODULES, "dense": {"use_residual": True}}, "no plain layer"),
        ({"pooling": {"pooling_mode_weightedmean_tokens": True}}, "pools by weightedmean"),
        ({"pooling": {"pooling_mode": ["cls", "mean"]}}, "pools by cls and mean"),
        ({"prompts": {"default_prompt_name": "p"}}, "lacks its default prompt, p"),
        ({"config": {"model_type": "qwen3"}}, "its model_type is qwen3"),
        ({"config": {"model_type": "bert", "hidden_act": "silu"}}, "its activation is silu"),
        ({"config": 7}, "config.json is damaged"),
    ],
)
def test_what_cannot_be_followed_is_refused_with_the_cause(copy, settings, cause):
    with pytest.raises(ps.PywekaError, match=cause):
        ps.CalibratedPrunedSets(embeddings=copy("own", **settings)).fit(TEXTS, TAGS)


def test_a_folder_that_is_no_encoder_is_refused(sheet, copy, tmp_path):
    def cut(name, of, file):
        (copy(name, of) / file).unlink()
        (tmp_path / name / file).write_bytes(b"cut")
        return tmp_path / name

    asking = copy("asking", EXPORTED)
    replace_graph(
        asking, lambda g: g.input.append(helper.make_tensor_value_info("offsets", 7, [1]))
    )
    faults = {
        tmp_path: "has no onnx/model.onnx",
        tmp_path / "x": "no folder",
        cut("a", EXPORTED, "onnx/model.onnx"): "is damaged",
        cut("b", ENGLISH_ENCODER, "model.safetensors"): "is damaged",
        asking: "asks for offsets",
    }
    for folder, message in faults.items():
        options = "--tags", "tags", "--embeddings", folder, "-o", tmp_path / "m"
        assert message in cli("train", sheet, *options, ok=False).stderr


def test_a_long_text_is_read_in_parts_at_a_bounded_cost():
    encoder_folder()
    encoder, filler = encoder_for_training(ENGLISH_ENCODER), "and so on "
    texts = [filler * n + end for n in (200, 200_000) for end in NEW[:2]]
    found = encoder.features(texts, ["zebra", "mango"])[:, -2:]
    assert found.argmax(axis=1).tolist() == [0, 1, 0, 1]
    assert len(encoder._readings(texts[-1:])[0].tokens) <= 1024
