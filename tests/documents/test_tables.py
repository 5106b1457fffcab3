"""CSV and TSV as documents."""

from tests.documents.fakes import shouting, translate


def test_quoting_that_shows_late_is_undone():
    start, model = "id\tsv\n" + f"{'1' * 300}\tja\n" * 1000, shouting()
    output = translate(start + '2\t"han sa ""nej""\ni går"\n', "tsv", model)
    assert model.seen == ["ja", 'han sa "nej"', "i går"]
    assert output.endswith('2\t"HAN SA ""NEJ""\nI GÅR"\n')


def test_template_code_in_a_cells_html_is_kept():
    output = translate("id,sv\n1,<p>hej <% if a > b %>du</p>\n", "csv", shouting())
    assert output == "id,sv\n1,<p>HEJ <% if a > b %>DU</p>\n"
