"""Download every benchmark set that the tests use, and print the folder for PYWEKA_PS_DATA."""

import os

from pyweka_ps import load_dataset
from pyweka_ps._files import cache_folder
from pyweka_ps.data.loading._catalogue import NAMES

if __name__ == "__main__":
    os.environ.pop("PYWEKA_PS_DATA", None)  # Or the files found there would not be downloaded.
    for name in NAMES:
        load_dataset(name)
    print(cache_folder() / "data")
