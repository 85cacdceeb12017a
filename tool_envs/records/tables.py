"""Training rows as JSON Lines or parquet, streamed in both directions."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from tool_envs.errors import UsageError, require
from tool_envs.records.exact import Row, decoded, features_of, table_of
from tool_envs.records.files import expand
from tool_envs.records.reading import read_values
from tool_envs.records.writing import replacing

Progress = Callable[[int, int], None]

_JSONL, _PARQUET = ".jsonl", ".parquet"
_GROUP = 1000  # Rows in a parquet group, which are all that is in memory at once.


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

    Args:
        rows: Dicts with the same keys.
        out: A name that ends in `.jsonl` or `.parquet`.
        count: Stop after this many rows.
        overwrite: Replace a file of that name.
        progress: Called with the rows written so far, and with `count`, or 0 without one.
    """
    path = check_out(out, overwrite=overwrite)
    write = _write_parquet if path.suffix.lower() == _PARQUET else _write_json_lines
    written = 0

    def counted() -> Iterator[Mapping[str, Any]]:
        nonlocal written
        for written, row in enumerate(islice(rows, count), 1):
            yield row
            if progress:
                progress(written, count or 0)
        if not written:
            raise UsageError("There are no rows to write.")

    with replacing(path) as file:
        write(counted(), file)
        check_out(out, overwrite=overwrite)  # A file may have appeared since.
    return written


def _write_json_lines(rows: Iterator[Mapping[str, Any]], file: BinaryIO) -> None:
    for row in rows:
        file.write(f"{json.dumps(row, separators=(',', ':'))}\n".encode())


def _write_parquet(rows: Iterator[Mapping[str, Any]], file: BinaryIO) -> None:
    parquet = require("pyarrow.parquet", "data")
    group = list(islice(rows, _GROUP))
    features = features_of(group)
    with parquet.ParquetWriter(file, features.arrow_schema, compression="zstd") as writer:
        while group:
            writer.write_table(table_of(group, features))
            group = list(islice(rows, _GROUP))


def read_rows(path: Path | str) -> Iterator[Row]:
    """Stream the rows of a parquet or a JSON Lines file, as plain dicts."""
    if expand(path).suffix.lower() == _PARQUET:
        yield from _read_parquet(path)
        return
    for number, value in read_values(path, is_log=False):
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
                yield from (decoded(row, features) for row in batch.to_pylist())
        except (arrow.ArrowException, OSError) as error:
            raise UsageError(f"{path} cannot be read as a parquet file: {error}") from None
