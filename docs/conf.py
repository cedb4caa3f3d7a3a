"""Sphinx's settings. Build the site with: sphinx-build -W -E docs build/site"""

import sys
from pathlib import Path

from pyweka_ps import __version__

sys.path.append(str(Path(__file__).with_name("_extensions")))

project = "pyweka_ps"
release = __version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "myst_nb",
    "numpydoc",
    "sphinx_click",
    "sphinx_copybutton",
    "sphinx_design",
    "reference_pages",
]
templates_path = ["_templates"]
exclude_patterns = ["**/.ipynb_checkpoints"]
nitpicky = True
nitpick_ignore = [("py:obj", "model_")]  # numpydoc links a listed attribute that is a property.
smartquotes = False  # It would turn the -- of an option into a dash.
default_role = "literal"  # A command's help quotes with single backticks.

myst_heading_anchors = 4
myst_enable_extensions = ["colon_fence"]
# The notebooks hold their outputs, so the site needs no data. The tests run them.
nb_execution_mode = "off"
nb_merge_streams = True

autodoc_typehints = "none"  # The docstrings give the types in words.
# A class has other members, for the package's own use and from scikit-learn.
autosummary_context = {
    "members_shown": [
        *("fit", "predict", "predict_proba", "predict_tags", "predict_sets", "unfamiliar"),
        *("explain", "score", "fit_transform", "transform", "get_feature_names_out"),
        *("save", "load", "to_bytes", "from_bytes", "full_command", "of_label_sets"),
        *("feature_names", "label_names", "statistics", "take", "to_frame", "with_codebook"),
    ],
    "further_members": {
        "CalibratedPrunedSets": ["confidence"],
        "Method": ["make_problems", "tuning_grid", "tuning_stand_in", "check_label_count"],
    },
}
numpydoc_show_class_members = False
numpydoc_class_members_toctree = False
numpydoc_attributes_as_param_list = True
# A missing docstring, parameter, description or return value fails the build.
numpydoc_validation_checks = {"GL08", "PR01", "PR02", "PR07", "RT01"}
numpydoc_validation_exclude = {
    r"\.[A-Z]\w+\.\w+$",  # A method of an estimator takes X as its fit does.
    r"\.(Dataset|Explanation|FoldResult|Model|Ranking|Reason|StudyResults|Trial)$",  # Results.
}

html_theme = "pydata_sphinx_theme"
html_title = "pyweka_ps"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_show_copyright = html_show_sourcelink = False
html_sidebars = {"index": [], "install": []}
html_theme_options = {
    "header_links_before_dropdown": 7,
    "navbar_align": "left",
    "secondary_sidebar_items": {"**": ["page-toc"], "index": []},
}
