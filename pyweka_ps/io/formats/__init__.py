"""A module for each file format, and finding the table in a sheet."""

from ._arff import declared_as_strings as declared_as_strings, parse_arff as parse_arff
from ._csv import CsvGrid as CsvGrid, read_csv as read_csv
from ._csv_parser import Dialect as Dialect
from ._decoding import (
    Text as Text,
    as_text as as_text,
    bare_name as bare_name,
    read_bytes as read_bytes,
    read_text as read_text,
)
from ._detection import (
    is_model_file as is_model_file,
    is_workbook as is_workbook,
    text_format as text_format,
)
from ._dialect import dialect_of as dialect_of, is_table as is_table
from ._fasttext import FastTextGrid as FastTextGrid, read_fasttext as read_fasttext
from ._finding import IF_NO_HEADER as IF_NO_HEADER
from ._first_line import check_first_line as check_first_line, looks_like_a_row as looks_like_a_row
from ._formulas import dependants as dependants
from ._frames import as_frame as as_frame, is_pandas_frame as is_pandas_frame
from ._grid import ABSENT as ABSENT, Grid as Grid, check_width as check_width
from ._in_memory import (
    FrameGrid as FrameGrid,
    grid_of_cells as grid_of_cells,
    grid_with_columns as grid_with_columns,
    numbered_names as numbered_names,
)
from ._json_lines import read_json_lines as read_json_lines
from ._libsvm import SIZES as SIZES, parse_libsvm as parse_libsvm
from ._package import BOOK as BOOK, Box as Box, Package as Package
from ._parquet import ParquetGrid as ParquetGrid, is_parquet as is_parquet
from ._sheet import Sheet as Sheet, column_numbers as column_numbers
from ._values import value_text as value_text
from ._workbook import WorkbookGrid as WorkbookGrid, read_workbook as read_workbook
