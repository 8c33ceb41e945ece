"""/api/odds/"""

from math import prod
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from ludometry.core.errors import InputError
from ludometry.odds import DeckFile, DeckTemplate, Study, read_deck, study
from ludometry.odds.studies.parameters import names_in, read_parameters
from ludometry.odds.studies.templates import read_assignments
from ludometry.web import limits
from ludometry.web.jobs import CSV, PICTURES, Body, PictureFormat, job
from ludometry.web.routes.files import Upload, csv_file, picture_file, uploaded
from ludometry.web.routes.odds.forms import DeckForm, FindingsForm, StudyForm
from ludometry.web.routes.odds.overviews import Overview, Trend, overview_of, trend_of

router = APIRouter(prefix="/api/odds", tags=["odds"])


def _several(texts: str | list[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else texts or []


class Asked(Body):
    question: str | list[str] = Field(examples=["2d6"])
    """Several are compared."""
    deck: str | list[str] | None = None
    """A typed deck, never the name of a file. Several are compared."""
    tag: list[str] = Field(default=[])
    """Each as `land=Forest,Island`."""
    copies: dict[str, int | str] = Field(default={})
    set: dict[str, int | float | str] = Field(default={})
    """The values of each parameter, as in `{"n": "10..30"}`."""
    goal: str | list[str] = Field(default=[])
    expect: str | list[str] = Field(default=[])
    explain: bool = False
    exact: bool = False
    check: bool = False
    simulate: int | None = None
    seed: int | None = None

    def decks(self) -> list[DeckTemplate]:
        """As templates, since `study` would open a bare text that names a file."""
        tags = read_assignments(self.tag, "land=Forest,Island")
        typed = [text for text in _several(self.deck) if text.strip()]
        if not typed and (tags or self.copies):
            raise InputError("tags and copies need a deck")
        return [DeckTemplate(text, tags, self.copies, label=text) for text in typed]

    def study(self, fixed: bool = False) -> Study:
        """If `fixed`, a parameter with one value is a constant, and so no part of any label."""
        values = read_parameters(self.set)
        constants = {name: each[0] for name, each in values.items() if fixed and len(each) == 1}
        return study(
            self.question,
            self.decks(),
            sweep={name: each for name, each in values.items() if name not in constants},
            constants=constants,
            goal=self.goal,
            expect=self.expect,
            explain=self.explain,
            exact=self.exact,
            check=self.check,
            games=self.simulate,
            seed=self.seed,
        )


class AskedTable(Asked):
    format: Literal["csv"] = "csv"


class AskedChart(Asked):
    format: PictureFormat = "svg"


class DeckUpload(Body):
    content: Upload = Field(examples=["MTggRm9yZXN0CjQyIEJlYXI="])
    name: str = Field(default="the file", max_length=255)
    """Only its ending matters, and messages use it."""
    count_column: str | None = None
    sheet: str | None = None


@job(router, "/answer", form=FindingsForm | StudyForm)
def answer(asked: Asked) -> Study:
    """One answer, a sweep or a comparison, as from `ludometry odds --json`."""
    return asked.study()


@job(router, "/table", files=CSV)
def table(asked: AskedTable) -> bytes:
    """The same as from `--csv`."""
    return csv_file(asked.study(fixed=True).table())


@job(router, "/chart", files=PICTURES)
def chart(asked: AskedChart) -> bytes:
    """The same as from `--plot`."""
    from ludometry.charts.odds import study_chart

    return picture_file(study_chart(asked.study()), asked.format)


@job(router, "/deck", form=DeckForm)
def deck(upload: DeckUpload) -> DeckFile:
    """Read a spreadsheet or a deck list. Its `literal` is the deck to ask questions about."""
    return read_deck(
        uploaded(upload.content), upload.name, count_column=upload.count_column, sheet=upload.sheet
    )


@job(router, "/parameters")
def parameters(asked: Asked) -> list[str]:
    """The names in braces that the questions and decks use."""
    return sorted(
        {name for text in _several(asked.question) + _several(asked.deck) for name in names_in(text)}
    )


@job(router, "/overview")
def overview(asked: Asked) -> Overview:
    """An answer as the page shows it, with outcomes grouped where there are many."""
    sweeps = [len(values) for values in read_parameters(asked.set).values()]
    limits.COMPARED.check(len(_several(asked.question)) * max(len(asked.decks()), 1) * prod(sweeps))
    return overview_of(asked.study(fixed=True))


@job(router, "/trend")
def trend(asked: Asked) -> Trend:
    """The main figure of the answers along a parameter, as the page charts it."""
    for values in read_parameters(asked.set).values():
        limits.TREND_POINTS.check(len(values), "narrow the slider's range")
    return trend_of(asked.study(fixed=True))
