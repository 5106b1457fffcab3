"""XLIFF as a document."""

from tests.documents.fakes import reversing, shouting, translate

NOTE = "origin machine, confidence 1.00"


def test_xliff_1():
    text = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>'
        '<trans-unit><source>en <g id="1">röd</g> <x id="2"/> %s</source>'
        "<note>a b</note></trans-unit>"
        "<trans-unit><source>klar nu</source><target>done</target></trans-unit>"
        '<group translate="no"><trans-unit><source>ett namn</source></trans-unit></group>'
        "</body></file></xliff>"
    )
    target = (
        '<target state="needs-review-translation" state-qualifier="mt-suggestion">'
        '%s <x id="2"/> <g id="1">RÖD</g> EN</target>'
        f'<note from="smt" annotates="target">{NOTE}</note>'
    )
    expected = text.replace("<note>", target + "<note>").replace(
        "<file", '<file target-language="en"'
    )
    assert translate(text, "xliff").splitlines()[1] == expected


def test_xliff_2():
    text = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="sv" '
        'trgLang="en"><file><unit>'
        "{}<segment{}><source>"
        '<pc id="1">en</pc> <sc id="2"/>två<ec startRef="2"/></source>{}</segment>'
        "</unit></file></xliff>"
    )
    assert translate(text.format("", "", "<target/>"), "xliff", reversing()).splitlines()[1] == (
        text.format(
            f'<notes><note category="smt:segment-1" appliesTo="target">{NOTE}</note></notes>',
            ' state="translated" subState="smt:needs-review"',
            '<target><sc id="2"/>TVÅ<ec startRef="2"/> <pc id="1">EN</pc></target>',
        )
    )


def test_a_plural_may_hold_inline_codes():
    plural = "{{N, plural, one {{{}}} other {{{}}}}}"
    source = plural.format("en fil", '<x id="1"/> filer')
    output = translate(f"<xliff><trans-unit><source>{source}</source></trans-unit></xliff>", "xlf")
    assert plural.format("FIL EN", 'FILER <x id="1"/>') + "</target>" in output


def test_entities_are_neither_fetched_nor_expanded(tmp_path):
    (secret := tmp_path / "private.txt").write_text("hemlig")
    text = (
        f'<!DOCTYPE xliff [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b "inre">]>'
        "<xliff><file><trans-unit><source>se &a; och &b;</source></trans-unit></file></xliff>"
    )
    assert "SE &a; OCH &b;</target>" in translate(text, "xliff", shouting())
