"""Training rows as JSON Lines or parquet, streamed in both directions."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from tool_envs.errors import UsageError, require
from tool_envs.records.exact import Row, encoded, features_of, survives_encoding, survives_json_lines
from tool_envs.records.files import expand
from tool_envs.records.reading import read_values
from tool_envs.records.writing import replacing

T = TypeVar("T")
Progress = Callable[[int, int], None]

_JSONL, _PARQUET = ".jsonl", ".parquet"
_GROUP = 1000  # Rows in a parquet group, which are all that is in memory at once.
_PATIENCE = 1000  # Rows left out one after another, before an endless source is given up on.


def check_out(out: Path | str, *, overwrite: bool = False) -> Path:
    """Raise unless rows can be written there."""
    path = expand(out)
    if path.is_dir():
        raise UsageError(f"{out} is a folder. Name a file.")
    if path.suffix.lower() not in (_JSONL, _PARQUET):
        raise UsageError(f"The name of {out} must end in {_JSONL} or {_PARQUET}.")
    if not overwrite and (path.exists() or path.is_symlink()):
        raise UsageError(f"{out} exists already. Choose another name, or pass --overwrite.")
    return path


def write_rows(
    rows: Iterable[Mapping[str, Any]],
    out: Path | str,
    *,
    count: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> int:
    """Write a whole file or none, and return the number of rows in it.

    A row that `datasets` would not give back exactly is left out, with a warning.

    Args:
        rows: Dicts with the same keys.
        out: A name that ends in `.jsonl` or `.parquet`.
        count: Stop after this many rows.
        overwrite: Replace a file of that name.
        progress: Called with the rows written so far, and with `count`, or 0 without one.
    """
    path = check_out(out, overwrite=overwrite)
    require("datasets", "data")
    written = left_out = 0

    def kept(prepare: Callable[[Mapping[str, Any]], T | None], source: Iterable[Any]) -> Iterator[T]:
        nonlocal written, left_out
        streak = 0
        for prepared in map(prepare, source):
            if prepared is not None:
                written, streak = written + 1, 0
                if progress:
                    progress(written, count or 0)
                yield prepared
            else:
                left_out, streak = left_out + 1, streak + 1
            if written == count or (count and streak == _PATIENCE):
                return

    if (first := next(source := iter(rows), None)) is None or count == 0:
        raise UsageError("There are no rows to write.")
    source, is_parquet = chain([first], source), path.suffix.lower() == _PARQUET
    with replacing(path) as file:
        if is_parquet:
            _write_parquet(kept(_cells, source), features_of(first), file)
        else:
            file.writelines(kept(_line, source))
        advice = "" if is_parquet else " Parquet keeps numbers such as 0.35."
        misread = f"datasets would misread a value in {left_out} of the rows."
        if not written:
            raise UsageError(f"Nothing was written, since {misread}{advice}")
        check_out(out, overwrite=overwrite)  # A file may have appeared since.
    if left_out:
        warnings.warn(f"{misread} They were left out.{advice}", stacklevel=2)
    return written


def _line(row: Mapping[str, Any]) -> bytes | None:
    line = json.dumps(row, separators=(",", ":"))
    return f"{line}\n".encode() if survives_json_lines(row, line) else None


def _cells(row: Mapping[str, Any]) -> Row | None:
    cells = encoded(row)
    return cells if survives_encoding(row, cells) else None


def _write_parquet(rows: Iterator[Row], features: Any, file: BinaryIO) -> None:
    datasets, parquet = require("datasets", "data"), require("pyarrow.parquet", "data")
    with parquet.ParquetWriter(file, features.arrow_schema, compression="zstd") as writer:
        while group := list(islice(rows, _GROUP)):
            table = require("pyarrow", "data").Table.from_pylist(group)
            writer.write_table(datasets.table.table_cast(table, features.arrow_schema))


def read_rows(path: Path | str) -> Iterator[Row]:
    """Stream the rows of a parquet or a JSON Lines file, as plain dicts."""
    if expand(path).suffix.lower() == _PARQUET:
        yield from _read_parquet(path)
        return
    for number, value in read_values(path):
        if not isinstance(value, dict):
            raise UsageError(f"{path}, line {number}: a row should be a JSON object.")
        yield value


def _read_parquet(path: Path | str) -> Iterator[Row]:
    datasets, arrow = require("datasets", "data"), require("pyarrow", "data")
    with expand(path).open("rb") as file:
        try:
            table = require("pyarrow.parquet", "data").ParquetFile(file)
            features = datasets.Features.from_arrow_schema(table.schema_arrow)
            for batch in table.iter_batches(_GROUP):
                yield from map(features.decode_example, batch.to_pylist())
        except (arrow.ArrowException, OSError) as error:
            raise UsageError(f"{path} cannot be read as a parquet file: {error}") from None
