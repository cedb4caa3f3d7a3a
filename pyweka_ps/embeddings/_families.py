"""The networks whose graph can be built from their weights, and what they call their layers."""

from typing import Any, NamedTuple


class Family(NamedTuple):
    layers: str = "encoder.layer"
    attention: tuple[str, ...] = "self.query", "self.key", "self.value", "output.dense"
    first_norm: str = "attention.output.LayerNorm"
    feed_forward: tuple[str, ...] = "intermediate.dense", "output.dense", "output.LayerNorm"
    has_token_types: bool = True
    counts_from_padding: bool = False  # Whether the first position follows the padding's id.
    has_distances: bool = False  # Whether attention is biased by the tokens' distance.

    def layer(self, number: int) -> list[str]:
        """The names of a layer's parts, in the order in which they work."""
        attention = (f"attention.{name}" for name in self.attention)
        names = *attention, self.first_norm, *self.feed_forward
        return [f"{self.layers}.{number}.{name}" for name in names]


# By the model_type in config.json.
FAMILIES = {
    "bert": Family(),
    "roberta": Family(counts_from_padding=True),
    "xlm-roberta": Family(counts_from_padding=True),
    "camembert": Family(counts_from_padding=True),
    "distilbert": Family(
        layers="transformer.layer",
        attention=("q_lin", "k_lin", "v_lin", "out_lin"),
        first_norm="sa_layer_norm",
        feed_forward=("ffn.lin1", "ffn.lin2", "output_layer_norm"),
        has_token_types=False,
    ),
    "mpnet": Family(
        attention=("attn.q", "attn.k", "attn.v", "attn.o"),
        first_norm="attention.LayerNorm",
        has_token_types=False,
        counts_from_padding=True,
        has_distances=True,
    ),
}
# ONNX Runtime's operator for each activation.
ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}


def activation_of(config: dict[str, Any]) -> str:
    return str(config.get("hidden_act", config.get("activation", "gelu")))


def first_position(config: dict[str, Any]) -> int:
    family = FAMILIES.get(str(config.get("model_type")), Family())
    return config.get("pad_token_id", 1) + 1 if family.counts_from_padding else 0


def n_positions(config: dict[str, Any]) -> int | None:
    stated = config.get("max_position_embeddings")
    return stated - first_position(config) if isinstance(stated, int) and stated > 0 else None


def why_not_built(config: dict[str, Any]) -> str:
    """What keeps this network's graph from being built, or nothing."""
    kind, positions = config.get("model_type"), config.get("position_embedding_type", "absolute")
    if str(kind) not in FAMILIES:
        return f"its model_type is {kind}, and not one of {', '.join(FAMILIES)}"
    if config.get("auto_map"):
        return "it has code of its own"
    if config.get("is_decoder"):
        return "it is a decoder"
    if positions != "absolute":
        return f"its positions are {positions}"
    if activation_of(config) not in ACTIVATIONS:
        return f"its activation is {activation_of(config)}"
    return ""
