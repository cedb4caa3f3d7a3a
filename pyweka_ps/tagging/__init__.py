"""Finishing a partly tagged sheet: what the ``tag`` command and ``fill_tags`` do."""

from ._cells import edits_for as edits_for
from ._filling import fill as fill
from ._frames import fill_tags
from ._partly_tagged import open_to_fill as open_to_fill
from ._report import write_report as write_report
from ._summary import summary_lines as summary_lines
from ._vectors import keep_vectors as keep_vectors, reuse_vectors as reuse_vectors

__all__ = ["fill_tags"]
