"""Opening data by its path or its name in the catalogue, whole or in parts."""

from ._account import account_of_reading as account_of_reading
from ._arff import load_arff as load_arff
from ._catalogue import is_catalogue_set as is_catalogue_set, load_dataset as load_dataset
from ._groups import (
    group_numbers as group_numbers,
    open_grouped as open_grouped,
    without_group as without_group,
)
from ._opening import (
    load_csv as load_csv,
    load_file as load_file,
    open_codebook as open_codebook,
    open_file as open_file,
    open_source as open_source,
    with_test_set as with_test_set,
)
from ._sheets import SheetSource as SheetSource
from ._source import Source as Source, xml_beside as xml_beside
from ._streaming import open_in_parts as open_in_parts
