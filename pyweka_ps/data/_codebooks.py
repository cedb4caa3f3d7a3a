"""A codebook from a table, or from Mulan's XML file of labels."""

from os import PathLike
from pathlib import Path
from xml.etree import ElementTree

from .._errors import InputError, did_you_mean, listed, naming, note
from .._files import note_input
from ..columns import RawColumn
from ..io import Sheet, grid_with_columns
from ..labels import CODEBOOK_COLUMNS, Codebook, column_of_tags


def codebook_of_sheet(sheet: Sheet) -> Codebook:
    places = {title: sheet.index_of(title) for title in CODEBOOK_COLUMNS}
    if places["tag"] is None:
        advice = did_you_mean("tag", sheet.names) or f" Its columns are {listed(sheet.names)}."
        raise InputError(f"there is no column 'tag'.{advice} Name the column of tags so.")
    if others := [name for place, name in enumerate(sheet.names) if place not in places.values()]:
        note(
            f"The codebook's {listed(others)} is not read. Only {listed(CODEBOOK_COLUMNS)} have a "
            "meaning."
        )
    return Codebook.of(
        {
            title: column_of_tags(sheet, place)
            if title in ("tag", "parent")
            else sheet.column(place)
            for title, place in places.items()
            if place is not None
        }
    )


def codebook_in_memory(table: object) -> Codebook:
    if (grid := grid_with_columns(table)) is None:
        raise InputError(
            f"The codebook is a {type(table).__name__}. Give a DataFrame or a list of dicts, with "
            "the column 'tag'."
        )
    with naming("The codebook"):
        return codebook_of_sheet(Sheet.of(grid))


def is_xml(choice: object) -> bool:
    return isinstance(choice, PathLike) or (
        isinstance(choice, str) and choice.lower().endswith(".xml")
    )


def parents_in_xml(path: Path) -> dict[str, str]:
    """For each label, the one that it stands inside, or nothing."""
    note_input(path)
    try:
        elements = [*ElementTree.parse(path).iter()]
    except (ElementTree.ParseError, LookupError, ValueError) as fault:
        raise InputError(f"{path} is not valid XML ({fault}). Mend it or remove it.") from None
    names = {node: node.get("name", "") for node in elements if node.tag.split("}")[-1] == "label"}
    if not names:
        raise InputError(f'{path} names no label. Add a <label name="..."/> for each.')
    outer = {inner: name for node, name in names.items() for inner in node}
    return {name: outer.get(node, "") for node, name in names.items()}


def codebook_of_xml(path: Path) -> Codebook:
    parents = parents_in_xml(path)
    columns = {"tag": [*parents], "parent": [*parents.values()]}
    with naming(path):
        return Codebook.of({title: RawColumn(title, cells) for title, cells in columns.items()})


def codebook_of_nested_xml(labels: object) -> Codebook | None:
    """``labels`` is what says which columns are labels."""
    is_nested = is_xml(labels) and any(parents_in_xml(Path(str(labels))).values())
    return codebook_of_xml(Path(str(labels))) if is_nested else None
