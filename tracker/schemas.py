"""Reading a JSON file against its schema."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tracker.errors import DataError

Schema = TypeVar("Schema", bound=BaseModel)


def parse_json(schema: type[Schema], content: str | bytes, file: str, kind: str) -> Schema:
    """`file` and `kind`, such as "a saved result", are for the error, which names the first fault."""
    try:
        return schema.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("version",) and isinstance(first["input"], int) and first["input"] > 0:
            raise DataError(f"{file} has format version {first['input']}; upgrade Followspot") from error
        # A place can be a key of the file's own, and so hold anything.
        place = " ".join(".".join(map(str, first["loc"])).split()) or "the file"
        raise DataError(f"{file} is not {kind}: {place}: {first['msg']}") from error
