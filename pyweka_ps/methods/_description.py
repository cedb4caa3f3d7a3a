"""A fitted model in a few lines."""

from ._base import Method


def _span(values: list[int]) -> str:
    return str(values[0]) if min(values) == max(values) else f"{min(values)} to {max(values)}"


def describe(model: Method) -> str:
    settings = model._plain_settings()
    learner = settings.pop("learner")
    own = [f"{k}={v}" for k, v in settings.items() if k not in ("engine", "n_jobs")]
    members = model.members_
    lines = [
        f"{type(model).__name__}({', '.join(own)})",
        f"Learner:   {learner} ({model.engine_} engine)",
        f"Data:      {model.n_features_in_} features, {len(model.label_names_)} labels",
        f"Members:   {len(members)}, with {_span([len(m.table) for m in members])} classes and "
        f"{_span([m.n_rows for m in members])} rows",
    ]
    if "threshold" in settings:
        threshold = model.threshold_
        lines.append(
            f"Threshold: {threshold if isinstance(threshold, str) else f'{threshold:.4g}'}"
        )
    return "\n".join(lines)
