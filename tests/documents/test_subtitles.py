"""SRT, WebVTT and ASS."""

import pysubs2
import pytest

from smt.documents import Memory
from smt.runtime.errors import SmtError
from tests.documents.fakes import saying, shouting, translate
from tests.documents.test_fuzz import translate_file
from tests.fuzzing import fuzz_file

ASS_TOP = """\
[Script Info]
; En kommentar
Title: Min film
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: Tal,Arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Tal,,0,0,0,,en not
"""


def ass(*texts, styles=("Tal",) * 9):
    return ASS_TOP + "".join(
        f"Dialogue: 0,0:00:0{n}.00,0:00:0{n + 1}.00,{style},Åsa,0,0,0,,{text}\n"
        for n, (text, style) in enumerate(zip(texts, styles))
    )


def vtt(*texts):
    cues = (f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n" for n, text in enumerate(texts))
    return "WEBVTT\n" + "".join(cues)


def srt(*texts, pause=0):
    starts = range(0, 60, 1 + pause)
    return "".join(
        f"{start + 7}\n00:00:{start:02},000 --> 00:00:{start + 1:02},000\n{text}\n\n"
        for start, text in zip(starts, texts)
    )


def test_a_sentence_is_spread_back_over_its_cues():
    source = srt("{\\an8}<i>ett två</i>", "<i>tre fyra</i> fem.", "-Hej du.\n-Hej då.")
    expected = srt("{\\an8}FEM <i>FYRA</i>", "<i>TRE TVÅ ETT</i>.", "-DU HEJ.\n-DÅ HEJ.")
    assert translate(source, "srt") == expected
    assert translate(source.replace("\n", "\r\n"), "srt") == expected.replace("\n", "\r\n")
    assert translate(srt("ett två-", "-tre fem."), "srt") == srt("FEM TRE-", "-TVÅ ETT.")


def test_a_long_pause_ends_a_sentence():
    assert translate(srt("a b", "c d", pause=9), "srt") == srt("B A", "D C", pause=9)


def test_no_cue_is_left_empty_and_no_text_becomes_a_tag():
    assert translate(srt("ett", "två"), "srt", saying("<b>@0")) == srt("‹b›", "‹b›")


def test_webvtt():
    text = "WEBVTT\n\nNOTE en not\n\nen id\n00:01.000 --> 00:02.000 line:0\n<v Ek>{}</v>\n"
    assert translate(text.format("ett &amp; <c.x>två</c>"), "vtt") == text.format(
        "<c.x>TVÅ</c> &amp; ETT"
    )


def test_text_that_is_no_subtitle_is_refused():
    with pytest.raises(SmtError, match="no timing line"):
        translate("bara text\n", "srt")


@pytest.mark.parametrize(
    "form",
    [
        "1\n00:00:01:000 --> 00:00:02:000\n{}\n",
        "1\n00:00:01,000 -> 00:00:02,000\n{}\n",
        "\ufeff1\n\n00:00:01,000 --> 00:00:02,000\n\n{0}\n\n2\n\n0:03,0 --> 0:04,0\n\n{0}\n",
    ],
)
def test_no_cue_is_passed_over(form):
    assert translate(form.format("ett två."), "srt") == form.format("TVÅ ETT.")


def test_a_broken_timing_line_is_reported():
    with pytest.raises(SmtError, match="line 6: expected times like"):
        translate(srt("ett") + "8\n00:00:0l,000 --> 00:00:02,000\ntvå\n", "srt")


@pytest.mark.parametrize("form", [srt, vtt, ass])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("♪ ett två ♪/♪ tre fyra ♪", "♪ TVÅ ETT ♪/♪ FYRA TRE ♪"),
        ("# ett två #|# tre fyra #", "# TVÅ ETT #|# FYRA TRE #"),
        ("[en hund skäller]/LISA: Vem där?", "[SKÄLLER HUND EN]/LISA: DÄR VEM?"),
        ("- DR BERG: (suckar tungt) Gå nu.", "- DR BERG: (TUNGT SUCKAR) NU GÅ."),
        ("Lisa: gå hem nu", "LISA: NU HEM GÅ"),
        ("HAN SA: GÅ", "GÅ: SA HAN"),
        ("Hej du! -Hej då.", "DU HEJ! -DÅ HEJ."),
        ("Kom hit!/Gå nu.", "HIT KOM!/NU GÅ."),
        ("-ett två--", "-TVÅ ETT--"),
        ("Malmö 1972|Polisen kom dit.", "1972 MALMÖ|DIT KOM POLISEN."),
        ("Malmö 1972/Vem kom dit?", "1972 MALMÖ/DIT KOM VEM?"),
        ("Vi gick med|Lisa hem nu.", "NU HEM LISA|MED GICK VI."),
        ("Vi mötte|Lisa där.|Vi såg Lisa.", "DÄR LISA|MÖTTE VI.|LISA SÅG VI."),
        ("Vi mötte/Lisa där.", "DÄR LISA/MÖTTE VI."),
        ("ETT TVÅ|TRE FEM.", "FEM TRE|TVÅ ETT."),
        ("ett två -|- tre fem -|- sex sju.", "SJU SEX -|- FEM TRE -|- TVÅ ETT."),
        ("ett två|ett två/tre fem|tre fem/sex sju", "TVÅ ETT|TVÅ ETT/FEM TRE|FEM TRE/SJU SEX"),
        ("ett två|ett två tre", "TVÅ ETT|TRE TVÅ ETT"),
    ],
)
def test_what_belongs_to_a_line_stays_there(form, source, expected):
    """A bar parts cues, and a slash lines."""

    def written(cues):
        return form(*cues.replace("/", r"\N" if form is ass else "\n").split("|"))

    assert translate(written(source), form.__name__) == written(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (["<i>ett två-</i>", "<i>-tre fem.</i>"], ["<i>FEM TRE-</i>", "<i>-TVÅ ETT.</i>"]),
        (["<i>ett två</i>\n<i>tre fem</i>"], ["<i>FEM TRE</i>\n<i>TVÅ ETT</i>"]),
        (
            ['<font color="red"><b>ett två</b></font>', '<font color="red"><b>tre fem</b></font>'],
            ['<font color="red"><b>FEM TRE</b></font>', '<font color="red"><b>TVÅ ETT</b></font>'],
        ),
        (["ett två", "<i>tre fem"], ["FEM TRE", "<i>TVÅ ETT"]),
        ([r"Ett två.\NTre fem.<br>Sex sju."], [r"TVÅ ETT.\NFEM TRE.<br>SJU SEX."]),
        (["{y:i}ett &amp; två"], ["{y:i}TVÅ &amp; ETT"]),
        (["ett två\n\ntre fem"], ["TVÅ ETT\n\nFEM TRE"]),
    ],
)
def test_markup_in_srt(source, expected):
    assert translate(srt(*source), "srt") == srt(*expected)


def test_a_line_of_one_space_does_not_end_a_webvtt_cue():
    timed = " \n{}<00:00.400><c> {}</c><00:00.800><c> {}</c>"
    source = vtt(timed.format("ett", "två", "tre"), "ett två tre\n ", "ett två tre\nfem")
    for text in source, source.replace("\n\n", "\n"):
        assert translate(text, "vtt", shouting()) == text.upper().replace("C>", "c>")


def test_the_times_of_words_keep_their_cue_and_their_order():
    output = translate(vtt("ett <00:00.300>två <00:00.600>tre", "fyra fem"), "vtt")
    first, second = output.split("\n\n")[1:]
    assert 0 < first.index("<00:00.300>") < first.index("<00:00.600>")
    assert second.endswith("\nFEM FYRA\n")


def test_only_the_cues_of_webvtt_change():
    text = (
        "WEBVTT en titel\nLanguage: {}\n\nSTYLE\n::cue(b) {{ color: red }}\n\nREGION\nid:ett\n\n"
        "00:01.000 --> 00:02.000 region:ett\n{}\n \nen andra\n00:02.000 --> 00:03.000\n\n"
        "NOTE\ntvå rader\nav text\n\n00:09.000 --> 00:10.000\n<v Ek>{}</v> <v Al>{}"
    )
    source = text.format("sv", "ett två", "tre fem", "sex sju")
    assert translate(source, "vtt") == text.format("en", "TVÅ ETT", "FEM TRE", "SJU SEX")


def test_a_new_voice_starts_a_new_sentence():
    assert translate(vtt("<v A>a b", "<v B>c d"), "vtt") == vtt("<v A>B A", "<v B>D C")
    styles = "Tal", "Skylt"
    assert translate(ass("a b", "c d", styles=styles), "ass") == ass("B A", "D C", styles=styles)


@pytest.mark.parametrize(
    ("format", "text", "report"),
    [
        ("vtt", vtt('{"titel": "ett två"}', "a.jpg#xywh=0,0,9,9"), "data, left as they are: 2"),
        ("srt", "Min film\n\n" + srt("1"), "above the first cue, left as it is: 1 (line 1)"),
        ("srt", srt("1", "LISA: 2"), "names, left as they are: 1 (line 7)"),
        (
            "ass",
            ass("ett").replace("0,,ett", "0,fx,ett"),
            "template, left as they are: 1 (line 13)",
        ),
    ],
)
def test_words_that_are_left_are_reported(format, text, report, caplog):
    assert translate(text, format) == text
    assert report in caplog.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ([r"{\pos(320,100)\fnMin font}ett, två"], [r"{\pos(320,100)\fnMin font}TVÅ, ETT"]),
        ([r"{\pos(1,1)}ett två", "tre fem"], [r"{\pos(1,1)}TVÅ ETT", "FEM TRE"]),
        ([r"ett {\i1}två{\i0} tre fem"], [r"FEM TRE {\i1}TVÅ{\i0} ETT"]),
        ([r"{\an8}ett två", r"{\i1}tre fem"], [r"{\an8}FEM TRE", r"{\i1}TVÅ ETT"]),
        ([r"\h\hett två\ntre fem{en not}"], [r"\h\hFEM TRE\nTVÅ ETT{en not}"]),
        ([r"{\p1}m 0 0 l 9 0{\c&H0&} l 9 9{\p0}a b"], [r"{\p1}m 0 0 l 9 0{\c&H0&} l 9 9{\p0}B A"]),
        ([r"{\an7\p2}m 0 0 l 9 0"], [r"{\an7\p2}m 0 0 l 9 0"]),
    ],
)
def test_only_the_dialogue_of_ass_changes(source, expected):
    output = translate(ass(*source), "ass")
    assert output == ass(*expected)
    assert [line.text for line in pysubs2.SSAFile.from_string(output)[1:]] == expected


def test_karaoke_keeps_every_beat():
    song = r"{\k20}ett {\k30}hu{\kf15}set {\k40}två"
    assert translate(ass(song), "ass", shouting()) == ass(r"{\k20}ETT {\k30}HUSET{\kf15} {\k40}TVÅ")


def test_translated_text_never_becomes_an_override():
    assert translate(ass("ett"), "ass", saying("{x}@0")) == ass("(x)")


def test_ssa_keeps_its_fields_its_fonts_and_its_bytes():
    text = (
        "\ufeff[Script Info]\r\n[Events]\r\nFormat: Marked, End, Start, Text\r\n"
        "Dialogue: Marked=0,0:00:02.00,0:00:01.00,{}\r\n[Fonts]\r\nfontname: a.ttf\r\n[!!!,A]"
    )
    assert translate(text.format("ett två"), "ssa") == text.format("TVÅ ETT")


@pytest.mark.parametrize(
    ("text", "message"),
    [(srt("ett"), "is not ASS or SSA"), (ASS_TOP + "Dialogue: 0,ett\n", "line 13: expected")],
)
def test_broken_ass_is_refused(text, message):
    with pytest.raises(SmtError, match=message):
        translate(text, "ass")


def test_damaged_ass_is_translated_or_refused(tmp_path):
    text = ass(r"{\i1}Hej du{\i0} -", r"- och {\k9}gå\N{\p1}m 0 0{\p0}[en\hnot]")
    (tmp_path / "a.ass").write_bytes(text.encode())
    fuzz_file(translate_file, tmp_path / "a.ass", tmp_path)


def test_a_memory_may_hold_a_cue_of_two_sentences():
    memory = Memory([("Det regnar. Vi går.", "Rain. Off we go.")])
    assert translate(srt("Det regnar.\nVi går."), "srt", memory=memory) == srt("Rain. Off we go.")
