"""The encoder's libraries report on their use by default, and nobody has asked them to."""

import os


def turn_telemetry_off() -> None:
    """Call it before they are imported, since each reads its variable only then."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
