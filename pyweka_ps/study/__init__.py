"""Many methods on many data sets: a resumable runner and its reports."""

from ._runner import StudyResults, run_study
from ._schema import toml_value as toml_value

__all__ = ["StudyResults", "run_study"]
