"""Files in requests and in answers."""

import base64
import io
from typing import TYPE_CHECKING, Annotated, TypeAlias

from pydantic import Field

from ludometry.core.errors import InputError
from ludometry.core.results import Table, write_csv
from ludometry.web.jobs import PictureFormat

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Upload: TypeAlias = Annotated[
    str, Field(description="A file's content, in base64.", json_schema_extra={"contentEncoding": "base64"})
]


def uploaded(content: Upload) -> bytes:
    try:
        return base64.b64decode("".join(content.split()), validate=True)
    except ValueError:
        raise InputError("a file's content must be sent in base64") from None


def csv_file(table: Table) -> bytes:
    write_csv(table, text := io.StringIO())
    return text.getvalue().encode()


def picture_file(figure: "Figure", ending: PictureFormat) -> bytes:
    from ludometry.charts.files import picture

    return picture(figure, ending)
