"""A model in a few lines."""

from collections.abc import Sequence

from .._errors import listed
from ..encoding import TERM, Scaling, TextEncoder
from ._class_distribution import ClassDistribution
from ._kernels import Kernel
from ._meaning import Meaning
from ._members import ProblemMember
from ._mixture import Mixture
from ._model import Model
from ._outside import OutsideMember
from ._parts import Member
from ._rules import Threshold, TopLabels


def engine_of(model: Model) -> str:
    """The engine that trained it: "constant" only if no member had anything to learn."""
    engines = (member.engine for member in model.members)
    # Among CPS's experts, those that Weka helps to train give the name, wherever they stand.
    return max(engines, key=lambda name: (name != "constant", name == "fast"))


def shown_settings(model: Model) -> dict[str, object]:
    """With a scikit-learn learner as text."""
    settings = model.recipe.settings.items()
    return {name: _one_line(each) if hasattr(each, "fit") else each for name, each in settings}


def _one_line(estimator: object) -> str:
    return " ".join(repr(estimator).split())


def describe(model: Model) -> str:
    settings, first = shown_settings(model), model.members[0]
    unsaid = "learner", "engine", "n_jobs", "scores_from", "embeddings"
    own = [f"{name}={value}" for name, value in settings.items() if name not in unsaid]
    lines = [f"{model.recipe.estimator}({', '.join(own)})"]
    if isinstance(first, OutsideMember):
        lines = [_one_line(first.estimator)]
    for each in model.filters:
        by = f", by {each.by.replace('_', ' ')}" if each.by else ""
        lines.append(f"Filter:    {each.command}{by}")
    if "learner" in settings:
        lines.append(f"Learner:   {settings['learner']} ({engine_of(model)} engine)")
    columns, combiner = model.columns, model.combiner
    counts = {"feature": len(columns.features), "label": len(columns.labels)}
    sizes = (f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    lines.append(f"Data:      {', '.join(sizes)}")
    if isinstance(combiner, Mixture):
        known = f"{len(combiner.counts)} known, with {1 - combiner.free_share:.0%} of the weight"
        lines.append(f"Sets:      {known}; independent labels have the rest")
    for member in model.members:
        if isinstance(member, Meaning):
            lines.append(f"Encoder:   {member.encoder}, checksum {member.checksum[:12]}")
    if rules := model.tag_rules:
        n_children = int((rules.parents >= 0).sum())
        alone = listed(model.label_names[label] for label in rules.alone.tolist())
        said = f"{n_children} labels imply a parent" * bool(n_children), alone and f"alone: {alone}"
        lines.append(f"Rules:     {'; '.join(filter(None, said))}")
    if members := [member for member in model.members if isinstance(member, ProblemMember)]:
        lines.append(f"Members:   {_members(members)}")
    if isinstance(combiner, ClassDistribution):
        lines.append("Scores:    from the class distribution")
    if "threshold" in settings and isinstance(model.rule, Threshold | TopLabels):
        value = model.rule.setting
        lines.append(f"Threshold: {value if isinstance(value, str) else f'{value:.4g}'}")
    return "\n".join(lines)


def rows_held(model: Model) -> str:
    """What someone who is given the model can read back of the training rows."""
    has_text = any(column.kind == "string" for column in model.columns.features)
    encodes_text = any(isinstance(encoder, TextEncoder) for encoder in model.encoders)
    if model.filters:  # What a filter keeps is its own affair, and a dictionary has every word.
        words = ", and the words of their texts" * has_text
        return f"its filter and its learner may hold the features of training rows{words}"
    if has_text and not encodes_text:
        return "its learner took the texts as they are, and may hold them"
    if not all(member.has_twin or isinstance(member, Meaning) for member in model.members):
        return "its Python estimator may hold the features of training rows"
    holders = [member for member in model.members if member.holds_rows()]
    if not holders:
        return "it holds no training row"
    if not has_text:
        return "it holds the features of training rows"
    if any(_sees_text(member, model) for member in holders):
        return "it holds the features of training rows, and so the words of their texts"
    return "it holds the features of training rows, but not those of their texts"


def _sees_text(member: Member, model: Model) -> bool:
    scaling = model.encoders[-1]
    if not (isinstance(member, Kernel) and isinstance(scaling, Scaling)):
        return True
    return bool(member.emphasis[scaling.starts[:-1][scaling.roles == TERM]].any())


def _members(members: Sequence[ProblemMember]) -> str:
    classes, rows = [len(member.table) for member in members], [member.n_rows for member in members]
    return f"{len(members)}, with {_span(classes)} classes and {_span(rows)} rows"


def _span(values: list[int]) -> str:
    return str(values[0]) if min(values) == max(values) else f"{min(values)} to {max(values)}"
