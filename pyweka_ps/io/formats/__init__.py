"""A module for each file format, and finding the table in a sheet."""

from ._arff import declared_as_strings as declared_as_strings, parse_arff as parse_arff
from ._csv import dialect_of as dialect_of, is_table as is_table, read_csv as read_csv
from ._decoding import (
    as_text as as_text,
    bare_name as bare_name,
    read_bytes as read_bytes,
    read_text as read_text,
)
from ._detection import (
    is_model_file as is_model_file,
    is_workbook as is_workbook,
    refuse_other_formats as refuse_other_formats,
    text_format as text_format,
)
from ._fasttext import read_fasttext as read_fasttext
from ._first_line import check_first_line as check_first_line, looks_like_a_row as looks_like_a_row
from ._grid import (
    ABSENT as ABSENT,
    CsvStyle as CsvStyle,
    Edits as Edits,
    Grid as Grid,
    read_grid as read_grid,
)
from ._json_lines import read_json_lines as read_json_lines
from ._libsvm import SIZES as SIZES, parse_libsvm as parse_libsvm
from ._parquet import is_parquet as is_parquet, read_parquet as read_parquet
from ._sheet import (
    IF_NO_HEADER as IF_NO_HEADER,
    Sheet as Sheet,
    check_width as check_width,
    column_numbers as column_numbers,
)
from ._values import value_text as value_text
from ._workbook import read_workbook as read_workbook
