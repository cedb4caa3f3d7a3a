"""The benchmark sets: where they come from, and their checked local copies."""

import csv
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from ..._downloads import download, has_digest
from ..._errors import InputError, did_you_mean
from ..._files import cache_folder
from .._arrays import with_header
from .._dataset import Dataset
from ._arff import load_arff
from ._sample import make_sample

_MULAN_SPLITS = (
    *("bibtex", "birds", "delicious", "emotions", "enron", "genbase", "medical", "scene"),
    *("tmc2007-500", "yeast"),
)
_FILES = {
    "scene": ("Scene.arff.bz2",),
    "yeast": ("Yeast.arff.bz2",),
    "medical": ("medical.arff", "medical.xml"),
    "enron": ("Enron.arff.bz2",),
    "reuters": ("REUTERS-K500-EX2.arff",),
    "corel5k-train": ("Corel5k-train-sparse.arff", "Corel5k.xml"),
    "corel5k-test": ("Corel5k-test-sparse.arff", "Corel5k.xml"),
    "music": ("Music.arff",),
    "flags": ("flags.arff", "flags.xml"),
    "ohsumed": ("OHSUMED-F.arff",),
    "cal500": ("cal500.arff", "cal500.xml"),
    **{
        f"{name}-{part}": (f"{name}-{part}.arff", f"{name}.xml")
        for name in _MULAN_SPLITS
        for part in ("train", "test")
    },
}
NAMES = tuple(sorted(["sample", "corel5k", *_FILES]))
# What tells each set under any name: its rows, features and labels, and the summed places of its
# positive cells.
_SIGNATURES = {
    "scene": (2407, 294, 6, 18662472),
    "yeast": (2417, 103, 14, 173306118),
    "medical": (978, 1449, 45, 26975155),
    "medical-train": (333, 1449, 45, 3152976),
    "medical-test": (645, 1449, 45, 11689729),
    "enron": (1702, 1001, 53, 271335541),
    "enron-train": (1123, 1001, 53, 113481659),
    "enron-test": (579, 1001, 53, 29786166),
    "reuters": (6000, 500, 103, 2707459350),
    "corel5k": (5000, 499, 374, 16316047743),
    "corel5k-train": (4500, 499, 374, 13187146213),
    "corel5k-test": (500, 499, 374, 161772530),
    "music": (592, 71, 6, 2014833),
    "flags": (194, 19, 7, 449114),
    "ohsumed": (13929, 1002, 23, 3718184687),
    "bibtex-test": (2515, 1836, 159, 1237443891),
    "bibtex-train": (4880, 1836, 159, 4520083180),
    "birds-test": (323, 260, 19, 1028154),
    "birds-train": (322, 260, 19, 1054788),
    "cal500": (502, 68, 174, 564882542),
    "delicious-test": (3185, 500, 983, 94172055709),
    "delicious-train": (12920, 500, 983, 1559034654506),
    "emotions-test": (202, 72, 6, 240944),
    "emotions-train": (391, 72, 6, 843527),
    "genbase-test": (199, 1186, 27, 653478),
    "genbase-train": (463, 1186, 27, 3698519),
    "scene-test": (1196, 294, 6, 4633533),
    "scene-train": (1211, 294, 6, 4590405),
    "tmc2007-500-test": (7077, 500, 22, 952115337),
    "tmc2007-500-train": (21519, 500, 22, 11304589012),
    "yeast-test": (917, 103, 14, 24856556),
    "yeast-train": (1500, 103, 14, 66570562),
    "sample": (400, 20, 6, 943542),
}
_HOST = "https://raw.githubusercontent.com"


def load_dataset(name: str) -> Dataset:
    """Load a benchmark set, or the synthetic ``"sample"``.

    Files come from the folder that ``PYWEKA_PS_DATA`` names, or else are downloaded once. Either
    way they are checked by SHA-256.

    Parameters
    ----------
    name : str
        A name from :doc:`/reference/catalogue`, such as "yeast", in any letter case.

    Returns
    -------
    Dataset
        The features and the labels.

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> load_dataset("sample")
    <Dataset sample (synthetic): 400 rows, 20 features, 6 labels>
    """
    key = name.lower()
    if key not in NAMES:
        raise InputError(
            f"There is no data set '{name}'.{did_you_mean(key, NAMES)} "
            f"The catalogue has {', '.join(NAMES)}."
        )
    if key == "sample":
        return make_sample()
    if key == "corel5k":
        train, test = load_dataset("corel5k-train"), load_dataset("corel5k-test")
        X = with_header(sparse.vstack([train.X, test.X], format="csr"), train.X.header)
        return Dataset(key, X, with_header(np.vstack([train.Y, test.Y]), train.Y.header))
    arff, *xml = map(_local_copy, _FILES[key])
    return replace(load_arff(arff, xml[0] if xml else None), name=key)


def is_catalogue_set(data: Dataset) -> bool:
    """Whether it is one of these sets, loaded by its name or from its file."""
    return (*data.X.shape, data.Y.shape[1], np.flatnonzero(data.Y).sum()) in _SIGNATURES.values()


def _local_copy(file: str) -> Path:
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as sources:
        source = next(row for row in csv.DictReader(sources, delimiter="\t") if row["file"] == file)
    host = os.environ.get("PYWEKA_PS_MIRROR", _HOST).rstrip("/")
    address = f"{host}/{source['repository']}/{source['commit']}/{source['path']}"
    folder = os.environ.get("PYWEKA_PS_DATA")
    if folder and (own := Path(folder, file)).is_file():
        if not has_digest(own, source["sha256"]):
            raise InputError(
                f"{own} is not the catalogue's file: its SHA-256 differs. Replace it from "
                f"{address}, or load it by its path."
            )
        return own
    cached = cache_folder() / "data" / file
    if not has_digest(cached, source["sha256"]):
        places = f"put it in {cached.parent}, or in a folder that PYWEKA_PS_DATA names"
        download(address, source["sha256"], cached, f"Get it from {address} and {places}.")
    return cached
