"""Text as LaTeX that needs no package."""

import re

from ._tables import BETTER, BINARY, ONE_SEED, WORSE

_GREEK = {  # Omicron has no command.
    chr(ord("\N{GREEK SMALL LETTER ALPHA}") + place): name
    for place, name in enumerate(
        [
            *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota"),
            *("kappa", "lambda", "mu", "nu", "xi", "", "pi", "rho", "varsigma", "sigma", "tau"),
            *("upsilon", "phi", "chi", "psi", "omega"),
        ]
    )
    if name
}
_SIGNS = {
    **{letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"},
    **{"±": "pm", "≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "∞": "infty", "∈": "in"},
    **{"→": "rightarrow", "←": "leftarrow", "↑": "uparrow", "↓": "downarrow", "√": "surd"},
    **{"\N{MULTIPLICATION SIGN}": "times", "\N{SCRIPT SMALL L}": "ell", "\N{MICRO SIGN}": "mu"},
    **{BINARY: "dagger", ONE_SEED: "ddagger", BETTER: "nearrow", WORSE: "searrow"},
}
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\N{MINUS SIGN}": "$-$", "²": "$^2$"}
    | {character: f"$\\{name}$" for character, name in (_GREEK | _SIGNS).items()}
)


def latex_text(line: str) -> str:
    """Other letters stay as they are, for the document's fonts."""
    # TeX would join two dashes, commas or quotes into one sign.
    return re.sub(r"([-,'])(?=\1)", r"\1{}", line.translate(_ESCAPES))
