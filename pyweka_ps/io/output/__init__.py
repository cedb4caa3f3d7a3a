"""Writing results and users' sheets, and handing a data set to Weka."""

from ._arff import write_arff as write_arff
from ._csv import csv_text as csv_text, verbatim_if_harmless as verbatim_if_harmless
from ._endings import check_table_output as check_table_output
from ._results import Output as Output, ResultColumn as ResultColumn, write_outputs as write_outputs
from ._sheet import (
    Edits as Edits,
    check_sheet_output as check_sheet_output,
    write_sheet as write_sheet,
)
