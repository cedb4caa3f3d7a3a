"""Finishing a partly tagged sheet and counting its tags: what ``tag`` and ``count`` do."""

from ._counting import count_rows as count_rows
from ._frames import count_tags, fill_tags
from ._job import tag_rows as tag_rows
from ._partly_tagged import open_to_fill as open_to_fill
from ._report import write_shares_report as write_shares_report
from ._segments import PERIODS as PERIODS
from ._vectors import keep_vectors as keep_vectors, reuse_vectors as reuse_vectors

__all__ = ["count_tags", "fill_tags"]
