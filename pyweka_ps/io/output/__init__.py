"""Writing results and users' sheets, and handing a data set to Weka."""

from ._arff import write_arff as write_arff
from ._csv import csv_text as csv_text, verbatim_if_harmless as verbatim_if_harmless
from ._endings import check_table_output as check_table_output
from ._grid import check_grid_output as check_grid_output, write_grid as write_grid
from ._results import Output as Output, ResultColumn as ResultColumn, write_outputs as write_outputs
