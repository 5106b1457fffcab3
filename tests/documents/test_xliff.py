"""XLIFF and its dialects, as documents and as memories."""

import re
from xml.sax.saxutils import escape

import pytest

from smt import SmtError, read_pairs
from smt.documents import Memory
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


SDL = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
TOOLS = f'{SDL} xmlns:mq="MQXliff" xmlns:m="http://www.memsource.com/mxlf/2.0"'


def version_1(*units):
    languages = 'source-language="sv" target-language="en"'
    return (
        f"<xliff {TOOLS}><file {languages}><body>\n" + "\n".join(units) + "</body></file></xliff>"
    )


def version_2(*parts):
    return f'<xliff srcLang="sv" trgLang="en"><file><unit>{"".join(parts)}</unit></file></xliff>'


def unit(source, target=None, attributes="", state=None):
    state = f' state="{state}"' if state else ""
    target = "" if target is None else f"<target{state}>{target}</target>"
    return f"<trans-unit {attributes}><source>{source}</source>{target}</trans-unit>"


def seg(mid, text=""):
    return f'<mrk mtype="seg" mid="{mid}"' + (f">{text}</mrk>" if text else "/>")


def segmented(source, target=None, records=""):
    target = "" if target is None else f"<target>{target}</target>"
    records = records and f"<sdl:seg-defs>{records}</sdl:seg-defs>"
    whole = re.sub("</?mrk.*?>", "", source)
    return (
        f"<trans-unit><source>{whole}</source><seg-source>{source}</seg-source>"
        f"{target}{records}</trans-unit>"
    )


def targets(text, model=None, **options):
    output = translate(text, "xliff", model, **options)
    return re.findall(r"<target(?:[^>]*[^/])??>(.*?)</target>", output, re.DOTALL)


def target(source, model=None, **options):
    return targets(version_1(unit(source)), model, **options)[0]


def pairs(tmp_path, text):
    (path := tmp_path / "memory.xlf").write_text(text, "utf-8")
    return list(read_pairs(path))


@pytest.mark.parametrize(
    "given",
    [None, "", f'<g id="1">{seg(1)}</g> {seg(2)}<x id="2"/>', f'<g id="1">{seg(1)}</g>'],
)
def test_marked_sentences_are_filled_where_they_stand(given):
    layout = '<g id="1">{}</g> {}<x id="2"/>'
    text = version_1(segmented(layout.format(seg(1, "en hund."), seg(2, "en katt.")), given))
    assert targets(text) == [layout.format(seg(1, "HUND EN."), seg(2, "KATT EN."))]


def test_a_finished_sentence_stays_beside_a_new_one():
    source = f"{seg(1, 'en hund.')} {seg(2, 'en katt.')}"
    text = version_1(
        segmented(source, f"{seg(2)} {seg(1, 'A dog.')}"),
        segmented(source, seg(1, "A dog.")),
        segmented(source, "A dog and a cat."),
    )
    assert targets(text) == [
        f"{seg(2, 'KATT EN.')} {seg(1, 'A dog.')}",
        f"{seg(1, 'A dog.')} {seg(2, 'KATT EN.')}",
        "A dog and a cat.",
    ]


def test_trados_has_a_state_and_a_lock_for_each_sentence(caplog):
    source = "".join(seg(mid, "en sak") for mid in ("1_x0020_a", 2, 3, 4))
    given = seg("1_x0020_a") + seg(2) + seg(3, "en sak") + seg(4, "en sak")
    records = (
        '<sdl:seg id="1 a" percent="70"/><sdl:seg id="2" locked="true"/>'
        '<sdl:seg id="3" conf="Draft" origin="source"/><sdl:seg id="4" conf="Translated"/>'
    )
    output = translate(version_1(segmented(source, given, records)), "sdlxliff")
    assert seg("1_x0020_a", "SAK EN") + seg(2) + seg(3, "SAK EN") + seg(4, "en sak") in output
    assert '<sdl:seg id="1 a" conf="Draft" origin="mt" origin-system="smt"/>' in output
    assert 'locked or marked translate="no", left as they are: 1 (line 2)' in caplog.text
    assert "segments that were translated already: 1" in caplog.text


def test_memoq_and_phrase():
    text = version_1(
        unit("en sak", "", 'mq:status="NotStarted"'),
        unit("en sak", "låst", 'mq:status="NotStarted" mq:locked="locked"'),
        unit("en {b&gt;röd bil&lt;b} {1} nu", "", 'm:confirmed="0" m:locked="false"'),
        unit("en sak", None, 'm:confirmed="0" m:locked="true"'),
    )
    assert targets(text) == ["SAK EN", "låst", "NU {1} {b&gt;BIL RÖD&lt;b} EN"]
    assert translate(text, "mqxliff").count('mq:status="MachineTranslated"') == 1


def test_a_target_that_awaits_translation_is_replaced_and_its_text_noted():
    text = version_1(
        unit("en sak", "en sak", state="new"),
        unit("en sak", "an old text", state="needs-translation"),
        unit("en sak", "a draft", state="needs-review-translation"),
        unit("en sak", "en sak", state="final"),
    )
    assert targets(text) == ["SAK EN", "SAK EN", "a draft", "en sak"]
    assert re.findall("replaces “(.*)”", translate(text, "xliff")) == ["an old text"]
    segment = "<segment{}><source>en sak</source><target>{}</target></segment>"
    text = version_2(segment.format(' state="initial"', "en sak"), segment.format("", "a thing"))
    assert targets(text) == ["SAK EN", "a thing"]


def test_copies_with_no_state_are_translated_where_they_are_the_rule(caplog):
    copy, done = unit("en sak", "en sak"), unit("en bil", "a car")
    assert targets(version_1(copy, copy, done)) == ["SAK EN", "SAK EN", "a car"]
    assert targets(version_1(done, copy, done)) == ["a car", "en sak", "a car"]
    assert "targets that repeat their source, left as they are: 1 (line 3)" in caplog.text


def test_tracked_changes_in_a_source_are_accepted():
    changes = '<mrk mtype="x-sdl-deleted">blå</mrk><mrk mtype="x-sdl-added">röd</mrk>'
    assert target(f"en {changes} bil") == "BIL RÖD EN"


@pytest.mark.parametrize(
    "page",
    [
        "<!-- wp:paragraph --><p>en röd bil</p><!-- /wp:paragraph -->",
        "<ul><li>ett hus</li><li>en bok</li></ul>",
        "<p>skriv <code>om dag</code> här &amp; nu</p><script>var dag = 1;</script>",
        'se <img src="a.png" alt="en bild"> nu',
    ],
)
def test_embedded_html_is_read_as_a_page(page):
    expected = translate(page, "html")
    assert target(f"<![CDATA[{page}]]>") == f"<![CDATA[{expected}]]>"
    assert target(escape(page)) == escape(expected)


def test_what_embedded_html_leaves_is_named_by_the_files_line(caplog):
    targets(version_1(unit("ett"), unit(escape('<p>en sak</p><p lang="de">ein Ding</p>'))))
    assert "left as they are: 1 (line 3)" in caplog.text


def test_embedded_html_keeps_placeholders_and_may_be_in_the_memory():
    assert target(escape("<p>hej %(name)s nu</p>")) == escape("<p>NU %(name)s HEJ</p>")
    memory, model = Memory([("<p>ett</p><p>två</p>", "<p>both</p>")]), reversing()
    assert target(escape("<p>ett</p><p>två</p>"), model, memory=memory) == escape("<p>both</p>")
    assert not model.seen


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('<x id="START_LINK_1"/>', '<x id="CLOSE_LINK"/>'),
        ('<ph id="1">&lt;a href="b"&gt;</ph>', '<ph id="2">&lt;/a&gt;</ph>'),
        ('<x id="1" equiv-text="&lt;b&gt;"/>', '<x id="2" equiv-text="&lt;/b&gt;"/>'),
        ('<bpt id="1" rid="5">{}</bpt>', '<ept id="2" rid="5">{}</ept>'),
        ('<bx id="1"/>', '<ex id="1"/>'),
    ],
)
def test_a_pair_of_codes_is_one_mark(start, end):
    assert target(f"läs {start}min bok{end} nu.") == f"NU {start}BOK MIN{end} LÄS."


@pytest.mark.parametrize(
    "code", ['<x id="1" ctype="lb"/>', '<ph id="1">&lt;br/&gt;</ph>', '<x id="START_BLOCK_IF"/>']
)
def test_no_word_crosses_a_line_break(code):
    assert target(f"ett två{code}tre fyra") == f"TVÅ ETT{code}FYRA TRE"


@pytest.mark.parametrize(
    "source",
    [
        'a <sc id="1"/>b <pc id="2">c <ec startRef="1"/>d</pc> e',
        'a <sc id="2"/>b <sc id="1"/>c <ec startRef="2"/>d <ec startRef="1"/>e',
    ],
)
def test_a_pair_that_crosses_another_keeps_its_order(source):
    made = target(source)
    assert made.index('<sc id="1"/>') < made.index('<ec startRef="1"/>')
    assert sorted(re.findall("<.*?>", made)) == sorted(re.findall("<.*?>", source))


def test_protected_words():
    for kept in (
        '<mrk mtype="protected">Röda Korset</mrk>',
        '<sm id="1" translate="no"/>Röda Korset<em startRef="1"/>',
    ):
        assert target(f"om {kept} nu") == f"NU {kept} OM"


def test_a_sub_flow_is_translated_on_its_own():
    image = '<ph id="1">&lt;img alt="<sub>{}</sub>"&gt;</ph>'
    text = version_1(unit(f"se {image.format('en bild')} nu"))
    assert targets(text) == [f"NU {image.format('BILD EN')} SE"]
    assert image.format("en bild") in translate(text, "xliff")


def test_suggestions_stay_and_what_lies_between_segments_is_copied():
    other = "<alt-trans><source>en ask</source><target>a box</target></alt-trans></trans-unit>"
    assert targets(version_1(unit("en sak").replace("</trans-unit>", other))) == ["SAK EN", "a box"]
    between = '<ignorable><source> <ec startRef="1"/></source></ignorable>'
    text = version_2('<segment><source><sc id="1"/>en sak</source></segment>', between)
    assert targets(text) == ['<sc id="1"/>SAK EN', ' <ec startRef="1"/>']


def test_files_in_other_languages_are_named(caplog):
    files = "\n".join(
        f'<file source-language="{source}" target-language="{into}">{unit("en sak")}</file>'
        for source, into in (("sv", "de"), ("sv-SE", "en-GB"), ("da", "en"))
    )
    assert targets(f"<xliff>{files}</xliff>") == ["SAK EN"]
    assert "segments in other languages, left as they are: 2 (lines 1, 3)" in caplog.text
    with pytest.raises(SmtError, match="a translation into de"):
        targets(f"<xliff>{files.splitlines()[0]}</xliff>")


def test_words_outside_the_marked_sentences_are_named(caplog):
    targets(version_1(segmented(f"{seg(1, 'en sak')} och mer")))
    assert "words between segments, left as they are: 1 (line 2)" in caplog.text


def test_an_embedded_file_may_be_large_but_nesting_is_limited(tmp_path):
    header = f"<header><internal-file>{'A' * 11_000_000}</internal-file></header><body>"
    text = version_1(unit("en sak"), unit("en bil", "a car")).replace("<body>", header)
    assert targets(text) == ["SAK EN", "a car"]
    assert pairs(tmp_path, text) == [("en bil", "a car")]
    deep = version_1(unit("<g>" * 1000 + "a" + "</g>" * 1000))
    for read in (targets, lambda text: pairs(tmp_path, text)):
        with pytest.raises(SmtError, match=r"deep|depth"):
            read(deep)


def test_a_memory_pairs_sentences_and_names_the_unfinished(tmp_path, caplog):
    source = f"{seg(1, 'En hund.')} {seg(2, 'En katt.')}"
    changed = 'A <mrk mtype="x-sdl-deleted">cow</mrk><mrk mtype="x-sdl-added">cat</mrk>.'
    records = '<sdl:seg id="1" conf="Draft"/><sdl:seg id="2" conf="ApprovedSignOff"/>'
    text = version_1(
        segmented(source, f"{seg(2)} {seg(1, 'A dog.')}"),
        segmented(source, seg(1, "A draft.") + seg(2, changed), records),
        unit("Ett namn", attributes='translate="no"'),
    )
    assert pairs(tmp_path, text) == [("En hund.", "A dog."), ("En katt.", "A cat.")]
    assert "a side missing or unfinished, left out: 2 (lines 2, 3)" in caplog.text


def test_a_memory_has_only_finished_targets(tmp_path):
    waiting = "new needs-translation needs-l10n needs-adaptation needs-review-l10n x-rejected"
    deleted = '<mrk mtype="x-mq-tc" mq:tctype="del">very </mrk>'
    text = version_1(
        *(unit("nej", "wrong", state=state) for state in waiting.split()),
        unit("nej", "wrong", 'approved="no"'),
        unit("nej", "wrong", 'mq:status="PreTranslated"'),
        unit("nej", "wrong", 'm:confirmed="0"'),
        unit("ja", "right", 'approved="no"', "translated"),
        unit("ja", f"{deleted}right", 'mq:status="ManuallyConfirmed"', "needs-review-translation"),
        unit("ja{1}", "{b&gt;right&lt;b}{1}", 'm:confirmed="2"'),
    )
    assert pairs(tmp_path, text) == [("ja", "right")] * 3


@pytest.mark.parametrize("key", ["resname", "id"])
def test_a_message_gets_the_entry_with_its_own_key(tmp_path, key):
    known = [unit("Öppna", "Open", f'{key}="verb"'), unit("Öppna", "Unresolved", f'{key}="status"')]
    memory = Memory(pairs(tmp_path, version_1(*known)))
    text = version_1(*(unit("Öppna", None, f'{key}="{each}"') for each in ("verb", "status", "x")))
    assert targets(text, memory=memory) == ["Open", "Unresolved", "Unresolved"]


def test_a_finished_file_translates_itself(tmp_path):
    source = 'Ge <x id="1"/> <g id="2">min bok</g> till <x id="3"/>.'
    done = 'To <x id="3"/>, hand <x id="1"/> <g id="2">that book of mine</g>.'
    memory = Memory(pairs(tmp_path, version_1(unit(source, done))))
    assert target(source, memory=memory) == done


def test_a_segment_inside_another_is_refused():
    marks = '<mrk mtype="seg" mid="1">Ett <mrk mtype="seg" mid="2">hus</mrk></mrk>'
    unit = f"<trans-unit><source>Ett hus</source><seg-source>{marks}</seg-source></trans-unit>"
    with pytest.raises(SmtError, match="line 1: a segment lies inside another"):
        translate(f"<xliff><file>{unit}</file></xliff>", "xliff")
