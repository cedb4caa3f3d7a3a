"""Finishing a partly tagged sheet: what the ``tag`` command and ``fill_tags`` do."""

from ._cells import edits_for as edits_for
from ._filling import Filling as Filling, fill as fill
from ._frames import fill_tags
from ._report import write_report as write_report
from ._summary import summary_lines as summary_lines

__all__ = ["fill_tags"]
