"""Many methods on many data sets: a resumable runner and its reports."""

from ._runner import StudyResults, run_study

__all__ = ["StudyResults", "run_study"]
