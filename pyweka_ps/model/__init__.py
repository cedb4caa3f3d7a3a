"""A fitted model and its parts. Most parts have a twin of the same name and tag in Java."""

from ._chains import Chains as Chains, Link as Link
from ._class_distribution import (
    ClassDistribution as ClassDistribution,
    WinningClass as WinningClass,
)
from ._description import (
    describe as describe,
    engine_of as engine_of,
    rows_held as rows_held,
    shown_settings as shown_settings,
)
from ._estimator import Estimator as Estimator
from ._experts import (
    LOGITS_PER_MARGIN as LOGITS_PER_MARGIN,
    Expert as Expert,
    Linear as Linear,
    Opinion as Opinion,
    Trees as Trees,
)
from ._explanation import (
    Explanation,
    Reason,
    explanations as explanations,
    what_is_shown as what_is_shown,
)
from ._familiarity import (
    EMPTY as EMPTY,
    FAMILIAR as FAMILIAR,
    FOREIGN as FOREIGN,
    Familiarity as Familiarity,
    known_shares as known_shares,
)
from ._file import encoding_bytes as encoding_bytes, read_encoding as read_encoding
from ._from_java import model_of_twin as model_of_twin, read_java_fields as read_java_fields
from ._java_form import java_bytes as java_bytes
from ._kernels import (
    Kernel as Kernel,
    Pairs as Pairs,
    emphasised as emphasised,
)
from ._matrix import Matrix as Matrix
from ._meaning import (
    Meaning as Meaning,
    joined_texts as joined_texts,
    says_something as says_something,
    with_embeddings as with_embeddings,
    wordings_of as wordings_of,
)
from ._members import (
    MemberRows as MemberRows,
    ProblemMember as ProblemMember,
    WekaMember as WekaMember,
    WekaRows as WekaRows,
    class_names as class_names,
)
from ._mixture import (
    BARRED as BARRED,
    MOST_LOG_ODDS as MOST_LOG_ODDS,
    Mixture as Mixture,
    label_features as label_features,
    set_features as set_features,
)
from ._model import Model, Recipe as Recipe
from ._objective import BestExpected as BestExpected
from ._outside import OutsideMember as OutsideMember, OwnAnswers as OwnAnswers
from ._parts import Rule as Rule, Scores as Scores
from ._precision import (
    CUTS as CUTS,
    check_precision as check_precision,
    cut_for as cut_for,
    lowest_cut as lowest_cut,
    precision_bounds as precision_bounds,
    warn_of_no_cut as warn_of_no_cut,
)
from ._python_input import Form as Form, Input as Input, as_input as as_input, blaming as blaming
from ._python_members import (
    EachLabel as EachLabel,
    PythonMember as PythonMember,
    PythonRows as PythonRows,
)
from ._rules import best_first as best_first, threshold_rule as threshold_rule
from ._set_scores import SetScores as SetScores
from ._tag_rules import TagRules as TagRules
from ._votes import SoftVote, Vote, VoteShare

__all__ = ["Explanation", "Model", "Reason", "SoftVote", "Vote", "VoteShare"]
