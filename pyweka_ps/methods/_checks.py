"""Checks of settings."""

from numbers import Integral
from typing import Any

import numpy as np
from joblib import cpu_count
from sklearn.utils import check_random_state

from .._errors import InputError

_MOST_THREADS = 1024


def check_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}.")


def thread_count(n_jobs: int | None) -> int:
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a number of threads, or -1 for all, not {n_jobs!r}.")
    return int(min(n_jobs, _MOST_THREADS) if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs))


def generator(random_state: Any) -> np.random.RandomState:
    try:
        return check_random_state(random_state)
    except ValueError:
        raise InputError(
            f"The seed must be a whole number from 0 to 2**32 - 1, not {random_state!r}."
        ) from None
