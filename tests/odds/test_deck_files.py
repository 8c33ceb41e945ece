import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludometry.core.errors import InputError
from ludometry.odds import DeckTemplate, ask, parse_deck, read_deck

CLEAN = "name,count,mana cost\nGoblin,4,1\nCafé Ogre,2,2.5\nMine,6,0\n"
CARDS = [("Goblin", 4, 1), ("Café Ogre", 2, Fraction(5, 2)), ("Mine", 6, 0)]
ROWS = [["name", "count", "mana cost"], ["Goblin", 4, 1], ["Café Ogre", 2, 2.5], ["Mine", 6, 0]]


def read(content, name="cards.csv", **options):
    return read_deck(content.encode() if isinstance(content, str) else content, name, **options)


def cards(reading):
    return [(card["name"], n, card["mana cost"]) for card, n in reading.deck.entries() if n]


def counts(reading):
    return {card["name"]: copies for card, copies in reading.deck.entries()}


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def changed(workbook, name, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {each: archive.read(each).decode() for each in archive.namelist()}
    assert old in parts[name]
    return zipped(parts | {name: parts[name].replace(old, new)})


def ods():
    import pandas as pd

    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(buffer := io.BytesIO(), engine="odf", index=False)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("name,count,mana cost", " Card Name ,QTY,Mana  Cost"),
        CLEAN.replace("count", "# of copies"),
        "Goblin Wars, draft 3\nCard count,12\n,,\n" + CLEAN,
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN + "Total,12,3.5\n",
        CLEAN + ",12,\n",
        CLEAN + "TOTAL:,,\n\nPrinted on Monday\n",
        CLEAN.replace("Mine", "Total creatures,6,\nLands,,\nMine"),
        CLEAN.replace(",4,", ",4.0,").replace(",2,", ", 2 ,").replace(",6,", ",6x,"),
        CLEAN + "Cut Card,0,9\n",
    ],
)
@pytest.mark.parametrize("name", ["cards.csv", "cards.txt"])
def test_a_spreadsheet_as_people_save_it(content, name):
    assert cards(read(content, name)) == CARDS


def test_workbooks(notes):
    assert cards(read(ods(), "cards.ods")) == CARDS
    workbook = xlsx(Notes=[["Remember the milk"]], Cards=[["Title"], [], *ROWS], Old=ROWS[:2])
    assert cards(read(workbook, "cards.xlsx")) == CARDS
    assert "choose 'Notes', 'Old' with --sheet" in notes[-1]
    assert cards(read(workbook, sheet="old")) == CARDS[:1]


def test_what_is_left_out_is_named(notes):
    read("My game\n" + CLEAN + "Total,12,\n")
    assert notes == ["cards.csv: left out row 1 (above the header, 'My game'), row 6 (a total)"]


def test_a_wrong_total_is_refused():
    with pytest.raises(InputError, match="row 5: the total is 13, but the counts add up to 12"):
        read(CLEAN + "Total,13,\n")


def test_values_that_differ_by_a_slip_are_one():
    deck = read("name,count,type\nA,1,Land\nB,1,Land.\n").deck
    assert ask('draw 2 show count(type=="Land")', deck).exact() == {2: 1}


def test_a_card_may_be_called_total():
    assert counts(read("name,count\nTotal War,1\nA,2\nSum,1\nB,3\n")) == {
        "Total War": 1,
        "A": 2,
        "Sum": 1,
        "B": 3,
    }


def test_the_count_column_can_be_chosen_or_absent():
    content = "name,owned,cost\nA,3,1\nB,4,2\n"
    with pytest.raises(InputError, match="'owned' may be the count"):
        read(content)
    assert read(content, count_column="Owned").deck.size == 7
    assert read(CLEAN, count_column="none").deck.size == 3


@pytest.mark.parametrize("heading", ["amount", "#", "Number", "Amount in deck", "Anzahl", "枚数"])
def test_other_headings_of_the_count(heading):
    assert read(f"Name,{heading},Cost\nGoblin,6,1\nLand,14,0\n").deck.size == 20


def test_a_header_in_any_language_is_found_under_a_title():
    reading = read("Spiel;;\nFassung 2;Mai;\nKarte;Kosten;Wert\nA;1,5;3\nB;2;1.000\n")
    assert ask("draw 2 show kosten, wert, a", reading.deck).exact() == {(Fraction(7, 2), 1003, 1): 1}


def test_columns_and_names_in_questions(notes):
    deck = read('name,qty,Gold,land,tags\nGold,1,3,no,"rare; shiny"\nOld Mine,3,-,YES,rare\n').deck
    assert ask('draw 4 show gold, land, rare, shiny, "old mine"', deck).exact() == {(3, 3, 4, 1, 3): 1}
    assert 'write count(name=="Gold")' in notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,count,qty\nA,1,2\n", "could be 'count' or 'qty'; choose one with --count-column"),
        ("name,count\nA,1\n\nB,four\n", "row 4: the count must be a whole number"),
        ("name,count\nA,1.5\n", "row 2: the count must be"),
        ("name,count\nA,-1\n", "row 2: the count must be"),
        ("name,count,cost\nA,,1\n", "row 2: the count is missing"),
        ("name,count\nA,1\nJace, the Mind,4\n", "row 3 has more cells than the header"),
        ('name,count\n"A,1\nB,2\n', "row 2: a quote is opened and never closed"),
        ("name,count\nA,999999999\n", "too many cards in a deck"),
        ("name,count\n", "has no cards"),
        ("", "has no cards"),
        ("4 Forest\n2.5 Swamp\n", "line 2: the count must be"),
        ("4 Forest\nfour Swamp\n", "line 2: the count must be"),
        (b"PK\x03\x04 and no more", "is damaged"),
        (b"\xd0\xcf\x11\xe0", "old Excel file"),
    ],
)
def test_bad_files(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "About\nName Elves\n\nCommander\n1 Ezuri (SOM) 119\n\nDeck\n3 Llanowar Elves (M12) 182\n"
        "1 Llanowar Elves (DAR) 168\n1 Jace, the Mind Sculptor (WWK) 31 *F*\n55 Forest (M21) 274\n\n"
        "Sideboard\n2 Duress (M21) 96\n",
        "// Elves\n4x Llanowar Elves\n1x Jace, the Mind Sculptor\nSB: 3 Pyroclasm\n55 Forest\n",
        "4 Llanowar Elves\r\n1 Jace, the Mind Sculptor\r\n55 Forest\r\n\r\n3 Pyroclasm\r\n",
        "Elves\n\nSpells (5)\n4 Llanowar Elves #Mana Dork\nJace, the Mind Sculptor\n\nLands:\nForest x55\n",
    ],
)
def test_deck_lists(content):
    assert counts(read(content, "elves.txt")) == {
        "Llanowar Elves": 4,
        "Jace, the Mind Sculptor": 1,
        "Forest": 55,
    }


def test_tags_of_a_list_and_its_sideboard(notes):
    deck = read("3 Brainstorm #Card Advantage #Draw\n2 Island\nSB: 1 Duress\n", "list.txt").deck
    assert ask('draw 5 show "card advantage", "draw"', deck).exact() == {(3, 3): 1}
    assert notes == ["list.txt: left out the sideboard, 1 card: 'Duress'"]


@pytest.mark.parametrize(
    "literal", ["4 dark, 12 light", "standard", "3 a\n/\n2 b", "2 x (a, 3 b)", "3 n=1..2"]
)
def test_a_file_may_hold_a_typed_deck(literal):
    assert read(literal + "\n", "deck.txt").deck == parse_deck(literal)


def test_tags_and_copies_by_name():
    listed = read("4 Jace, the Mind Sculptor\n3 Snow Forest\n2 Forest\n1 Island\n", "list.txt")
    deck = DeckTemplate(listed, {"x": ["jace, the mind sculptor,*forest"]}, {"Island": "{n}"}).deck({"n": 5})
    assert ask("draw 14 show x, island", deck).exact() == {(9, 5): 1}
    with pytest.raises(InputError, match="no card 'Forrest'; did you mean 'Forest'"):
        DeckTemplate(listed, {"land": ["Forrest"]}).deck()


@settings(max_examples=60)
@given(st.lists(st.text("ab1 =$#\"'“”/,.{}é\x1b", min_size=1, max_size=6), min_size=1, max_size=3))
def test_a_deck_from_a_file_has_a_literal(names):
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    rows = "".join(f"{name},2,-0.1234567890123456,{name}\n" for name in quoted)
    deck = read("name,count,cost,the text\n" + rows).deck
    assert parse_deck(deck.literal()) == deck


def test_a_typed_template_never_opens_a_file(tmp_path):
    (tmp_path / "cards.csv").write_text(CLEAN, "utf-8")
    with pytest.raises(InputError, match="in the deck"):
        DeckTemplate(str(tmp_path / "cards.csv")).deck()


SHEET, END = "xl/worksheets/sheet1.xml", "</sheetData>"
LONG_TEXT = "x" * 100_000


def ods_with(rows):
    return changed(ods(), "content.xml", "</table:table>", rows + "</table:table>")


def ods_row(cell, rows=1, columns=1):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}"{cell}</table:table-row>'
    )


def ods_text(text):
    return f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'


@pytest.mark.parametrize(
    "make",
    [
        lambda: changed(xlsx(A=ROWS), SHEET, END, " " * 31_000_000 + END),
        lambda: changed(
            xlsx(A=ROWS), SHEET, END, f'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>{END}'
        ),
        lambda: zipped(
            {
                "xl/sharedStrings.xml": f"<sst><si><t>{LONG_TEXT}</t></si></sst>",
                SHEET: "<sheetData>" + '<row><c t="s"><v>0</v></c></row>' * 1000 + END,
            }
        ),
        lambda: ods_with(ods_row(ods_text("x"), rows=1_000_000, columns=16_000)),
        lambda: ods_with(ods_row(ods_text(LONG_TEXT), rows=1_000, columns=100)),
        lambda: ods_with(ods_row(ods_text('<text:s text:c="2000000000"/>'))),
        lambda: ods_with(ods_row("/>", rows=1_000_000) + ods_row(ods_text("x"))),
    ],
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(make):
    content = make()
    assert len(content) < 100_000
    with pytest.raises(InputError, match="too many"):
        read(content)


@pytest.mark.parametrize("margin", [0, 2])
def test_a_cell_of_an_ods_file_that_is_merged_downwards_holds_for_its_rows(margin):
    import pandas as pd

    # pandas merges the cells of an index that repeat.
    table = pd.DataFrame(
        {"type": ["unit", "unit", "land"], "name": ["Elf", "Orc", "Mine"], "count": [4, 2, 6]}
    )
    with pd.ExcelWriter(buffer := io.BytesIO(), engine="odf") as book:
        table.set_index(["type", "name"]).to_excel(book, startrow=margin, startcol=margin)
    assert b'number-rows-spanned="2"' in zipfile.ZipFile(buffer).read("content.xml")
    deck = read(buffer.getvalue(), "cards.ods").deck
    assert [(card["type"], n) for card, n in deck.entries()] == [("unit", 4), ("unit", 2), ("land", 6)]


def test_empty_cells_may_repeat_to_the_edge_of_the_sheet():
    assert cards(read(ods_with(ods_row("/>", rows=1_048_000, columns=16_384)))) == CARDS
    assert cards(read(changed(xlsx(A=ROWS), SHEET, 'ref="A1:C4"', 'ref="A1:XFD1048576"'))) == CARDS
