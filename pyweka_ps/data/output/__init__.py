"""Writing results and users' sheets, and handing a data set to Weka."""

from ._arff import write_arff as write_arff
from ._csv import csv_text as csv_text, verbatim_if_harmless as verbatim_if_harmless
from ._endings import check_table_output as check_table_output
from ._grid import check_grid_output as check_grid_output, write_grid as write_grid
from ._instances import labels_first as labels_first, to_instances as to_instances
from ._predictions import Answers as Answers, Layout as Layout
from ._results import Output as Output, write_outputs as write_outputs
