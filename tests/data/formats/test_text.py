import re
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxbearing import InputError, read
from jaxbearing.data.formats import values
from jaxbearing.data.reading import read_contents

FS = 12_000
X, Y = np.random.default_rng(0).normal(size=(2, 300)).round(5)
T = np.arange(len(X)) / FS
ONE = datetime(2024, 3, 1, 13)


def table(*columns, separator=",", decimal=".", digits=6):
    rows = (
        separator.join(f"{v:.{digits}f}".replace(".", decimal) for v in row)
        for row in zip(*columns, strict=True)
    )
    return "\n".join(rows) + "\n"


def rows(template):
    return "".join(template.format(i=i, t=T[i], x=x, y=Y[i]) + "\n" for i, x in enumerate(X))


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "export"
        path.write_bytes(text.encode(encoding))
        return path

    return save


WITH_RATE = {
    "header": "time,acc\n" + table(T, X),
    "no header": table(T, X),
    "time last": "acc,time\n" + table(X, T),
    "tabs": "Time (s)\tAcc (g)\n" + table(T, X, separator="\t"),
    "semicolons": "Zeit;Beschleunigung\n" + table(T, X, separator=";", decimal=","),
    "spaces": "Time (ms) Acc (g)\n" + table(T * 1000, X, separator="   "),
    "spaces and decimal commas": table(T, X, separator=" ", decimal=","),
    "comma and space": "t, acc\n" + table(T, X, separator=", "),
    "quoted decimal commas": rows('"{t:.6f}","{x}"').replace(".", ","),
    "units row": "Time,Acc\nms,m/s²\n" + table(T * 1000, X),
    "units in brackets": "t;a\n[µs];[g]\n" + table(T * 1e6, X, separator=";", digits=5),
    "unit in the name": "time_ms,acc\n" + table(T * 1000, X),
    "title": "Pump 3, test 2\n\nDate,2024-01-05\n\nt,a\n" + table(T, X),
    "numbers in the notes": "channels,gain\n1,10\ntime,acc\n" + table(T, X),
    "footer": "t,a\n" + table(T, X) + "\nMean,0.01\nEnd of data\n",
    "empty rows": "t,a\n,\n" + table(T, X).replace("\n", "\n\n,\n", 40) + ",\n,\n",
    "trailing separator": "t;a;\n" + rows("{t:.6f};{x};"),
    "empty first column": ",t,a\n" + rows(",{t:.6f},{x}"),
    "Excel's hint": "sep=;\nt;a\n" + table(T, X, separator=";"),
    "Windows": ("t,a\n" + table(T, X)).replace("\n", "\r\n"),
    "old Mac": ("t,a\n" + table(T, X)).replace("\n", "\r"),
    "savetxt": "# time acc\n" + rows("{t:.18e} {x:.18e}"),
    "pandas index": ",time,acc\n" + rows("{i},{t},{x}"),
    "pandas names": "0,1\n" + table(T, X),
    "pandas names and index": ",0,1\n" + rows("{i},{t},{x}"),
    "names counted from 1": "1,2\n" + rows("{t:g},{x:g}"),
    "names of chosen columns": "3,7\n" + table(T, X),
    "date and time": "Date,Time,a\n" + rows("01.03.2024,10:00:0{t:.6f},{x}"),
    "date as a number": "Date,Time,a\n" + rows("20240301,10:00:0{t:.6f},{x}"),
    "a clock of 12 hours": "time,a\n"
    + "".join(f"{ONE + timedelta(seconds=t - 0.01):%I:%M:%S.%f} PM,{x}\n" for t, x in np.c_[T, X]),
    "column of flags": "t,ok,a\n" + rows("{t:.6f},True,{x}"),
    "counter and time": rows("{i}\t{t:.7f}\t{x}"),
    "text column": "t,state,a\n" + rows("{t:.6f},running,{x}"),
    "time stamps": "when,a\n" + rows("2024-03-01 10:00:0{t:.6f},{x}"),
    "midnight as a bare date": "t,a\n"
    + rows("2024-03-01 00:00:0{t:.6f},{x}").replace(" 00:00:00.000000", ""),
    "notes beside the first rows": "Source,CH1"
    + rows(",,{t:.7f},{x}").replace("\n", "\nPoints,300", 1).replace("\n,", "\n,,"),
    "stated": "Sample rate: 12000 Hz\nacc\n" + table(X),
    "stated in kHz": "# Sampling frequency = 12 kHz\n" + table(X),
    "stated in a cell": "Sample Rate (Hz),12000\n" + rows("{i},{x}"),
    "stated above one column": "Sample rate,12000\n" + table(X),
    "stated with thousands": "Sample rate: 12,000 Hz\n" + table(X),
    "stated in German": "Abtastrate;12.000 Hz\n" + table(X, decimal=","),
    "stated among others": "gain=10 fs=12000 range=5\n" + table(X),
    "stated as a step": "Delta t [ms]\t0.08333333\n" + table(X),
    "stated in a column": "acc,fs\n" + rows("{x},12000"),
    "stated below": table(X) + "Sample rate: 12000\n",
    "comment among the values": "t,a\n" + table(T, X).replace("\n0.01", "\n# mark\n0.01", 1),
}
WITHOUT_RATE = {
    "one column": table(X),
    "one column of decimal commas": table(X, decimal=","),
    "named column of decimal commas": "acc\n" + table(X, decimal=","),
    "numbers in a title and a footer": "Channel 1.2\n" + table(X) + "RMS 0.98\n",
    "pandas' name": "0\n" + table(X),
    "pandas' name above all digits": "0\n" + "".join(f"{x * (1 + 2**-50)}\n" for x in X),
    "pandas' name and index": ",0\n" + rows("{i},{x}"),
    "count above the samples": "300\n" + table(X),
    "counter": "sample,acc\n" + rows("{i},{x}"),
    "one time stamp throughout": rows("14 Mar 2024 10:00:00,{x}"),
    "unnamed counter": rows("{i};{x}"),
    "full scale is no rate": "FS = 500 mV\nfilter frequency: 4000 Hz\n" + table(X),
    "milliseconds that do not say so": table(T * 1000, X),
    "minus signs": table(X).replace("-", "\u2212"),
}


@pytest.mark.parametrize("form", WITH_RATE)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_sample_and_the_rate_are_found(saved, form, newline):
    recording = read(saved(WITH_RATE[form].replace("\n", newline)))
    np.testing.assert_allclose(recording.samples, X)
    assert recording.fs == FS


@pytest.mark.parametrize("form", WITHOUT_RATE)
def test_a_rate_is_never_guessed(saved, form):
    path = saved(WITHOUT_RATE[form])
    with pytest.raises(InputError, match=r"export.*--fs"):
        read(path)
    np.testing.assert_allclose(read(path, fs=FS).samples, X)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("names", [("Zeit", "Lager ä"), ("t", "Wälzkörper, 25 °C")])
def test_encodings(saved, encoding, names):
    text = "\t".join(names) + "\nµs\tm/s²\n" + table(T * 1e6, X, separator="\t")
    recording = read(saved(text, encoding))
    assert (recording.fs, recording.channel, recording.unit) == (FS, names[1], "m/s²")


@pytest.mark.parametrize(("encoding", "name"), [("gbk", "内圈"), ("cp1251", "внутреннее кольцо")])
def test_other_code_pages_still_give_the_samples(saved, encoding, name):
    np.testing.assert_allclose(read(saved(f"t,{name}\n" + table(T, X), encoding)).samples, X)


def test_a_byte_order_mark_does_not_cost_the_first_sample(saved):
    np.testing.assert_allclose(read(saved(table(X), "utf-8-sig"), fs=FS).samples, X)


def test_thousands_marks(saved):
    text = "".join(f"{i};{x * 1e4:_.1f}\n" for i, x in enumerate(X))
    samples = read(saved(text.replace(".", ",").replace("_", ".")), fs=FS).samples
    np.testing.assert_allclose(samples, X * 1e4)


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("length", [300, 30_000])
def test_one_long_row(saved, separator, length):
    row = np.resize(X, length)
    np.testing.assert_allclose(read(saved(separator.join(map(str, row))), fs=FS).samples, row)


def test_two_columns_of_counts_are_not_one_of_decimal_commas(saved):
    counts = np.random.default_rng(1).integers(100, 999, (200, 2))
    body = "".join(f"{a},{b}\n" for a, b in counts)
    assert read(saved("x,y\n" + body), fs=FS, channel="y").samples.tolist() == counts[:, 1].tolist()
    assert read(saved("x\n" + body), fs=FS).samples[0] == pytest.approx(counts[0] @ [1, 1e-3])
    with pytest.raises(InputError, match="decimal mark or a separator"):
        read(saved(body), fs=FS)


def test_channels_by_name_or_position(saved):
    path = saved("time,Acc X (g),Acc Y (g)\n" + table(T, X, Y))
    for wanted in 1, "1", "Acc Y (g)", "acc y (G)", "y":
        np.testing.assert_allclose(read(path, channel=wanted).samples, Y)
    for wanted in None, "acc", "z", 2, -1, "time":
        with pytest.raises(InputError, match=r"0 \('Acc X \(g\)'\), 1 \('Acc Y \(g\)'\)"):
            read(path, channel=wanted)


@pytest.mark.parametrize(
    ("header", "names"),
    [("left,right\nSample rate,12000\n", ["left", "right"]), ("Date,2024-01-05\n", ["0", "1"])],
)
def test_settings_are_not_names(saved, header, names):
    assert [c.name for c in read_contents(saved(header + table(X, Y))).channels] == names


def damaged(row, replacement):
    lines = ("t,a\n" + table(T, X)).splitlines()
    lines[row + 1] = replacement.format(t=T[row])
    return "\n".join(lines)


REFUSED = {
    "blank value": (damaged(100, "{t:.6f},"), "missing.*sample 100"),
    "NaN": (damaged(100, "{t:.6f},NaN"), "missing.*sample 100"),
    "NaN first": (damaged(0, "{t:.6f},NaN"), "missing.*sample 0"),
    "NaN last": (damaged(299, "{t:.6f},nan"), "missing.*sample 299"),
    "text first": (damaged(0, "{t:.6f},overload"), "missing.*sample 0"),
    "mangled first": (damaged(0, "~0.0,1"), "no value at sample 0"),
    "mangled first of one column": ("about 0.1\n" + table(X), "missing.*sample 0"),
    "mangled first count": ("n,a\nabout " + rows("{i},{x}"), "no value at sample 0"),
    "wide digits first": ("a,b\n\uff17,1\n" + table(X, Y), "missing.*sample 0"),
    "thousands or decimals": (
        rows("{i};{x:.3f}").replace(";0.", ";").replace(";-0.", ";-"),
        "or for thousands",
    ),
    "overload first": ("acc\nOVERLOAD\n" + table(X), "missing.*sample 0"),
    "infinity first": ("inf\n" + table(X), "missing.*sample 0"),
    "first with a unit": ("acc\n0.1 g\n" + table(X), "missing.*sample 0"),
    "mangled last of one column": (table(X) + "<0.1\n", "missing.*sample 300"),
    "a list in brackets": (str(X.tolist()), "2 of 300 values are missing"),
    "count or first sample": ("300\n" + rows("{x:g}"), "first value, 300,"),
    "name above counts": ("0\n" + table(X * 9 + 2048, digits=0), "first value, 0,"),
    "name or first sample": ("0\n" + rows("{x:g}"), "first row could hold samples, or"),
    "name or first of 17 digits": ("0\n" + rows("{x:.17g}"), "first row could hold samples, or"),
    "names or first counts": (
        "0;1\n" + table(X * 99, Y * 99, separator=";", digits=0),
        "first row",
    ),
    "a cell short between spaces": (rows("{t:.6f} {x} {y}").replace(f" {X[70]}", ""), "sample 70"),
    "a rate for each channel": ("t,a,t,b\n" + table(T, X, T * 2, Y), "both 12000 Hz and 6000"),
    "trailing minus signs": ("t,a\n" + re.sub(r"-(.*)", r"\1-", table(T, X)), "missing"),
    "text early": (damaged(2, "{t:.6f},overload"), "missing.*sample 2"),
    "dropped row": (damaged(100, ""), "uneven.*gap at sample 100"),
    "backwards": (damaged(100, "0.001,1"), "uneven.*backwards"),
    "drift": ("t,a\n" + table(T + T**2 * 5, X), "uneven"),
    "cut off": (damaged(299, "0.02"), "cut off"),
    "shifted row": (damaged(100, "{t:.6f},1,5"), "more cells"),
    "skipped count": ("n,a\n" + rows("{i},{x}").replace(f"\n50,{X[50]}", ""), "uneven"),
    "spectrum": ("Frequency (Hz),Amplitude\n" + table(T * FS * 2.5, abs(X)), "spectrum"),
    "two rates": ("fs: 10000\nt,a\n" + table(T, X), "10000 Hz.*12000 Hz"),
    "commas for both": (table(T, X, decimal=","), "decimal mark or a separator"),
    "only time": ("time\n" + table(T), "no signal"),
    "only a header": ("time,acc\n", "no column of numbers"),
    "empty": ("", "empty"),
    "binary": ("\0\1\2\3\0\0\0\7" * 50 + "\5", "neither text"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_refusals_name_the_file_and_the_cause(saved, form):
    text, cause = REFUSED[form]
    with pytest.raises(InputError, match=f"export: .*{cause}"):
        read(saved(text), fs=FS, channel=0)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("acc\n0\n" + table(X), 0),
        ("0\n" + rows("{x:.1g}"), 0),
        ("0,1\n" + "".join(f"{t:g},{np.cos(9000 * t):g}\n" for t in T[1:]), 1),
    ],
    ids=["below a name", "among whole numbers", "on a time axis"],
)
def test_a_whole_first_sample_is_kept(saved, text, first):
    assert read(saved(text), fs=FS).samples[0] == first


@pytest.mark.parametrize("template", ["{a},{b}", "{b},{a}", "{a};{b};{c}"])
@pytest.mark.parametrize("filled", [range(100), range(3000), range(9, 5990), range(4500, 6000)])
@pytest.mark.parametrize("filler", ["", "off"])
def test_a_column_that_ends_early_or_starts_late_is_listed(saved, template, filled, filler):
    a, b, c = np.random.default_rng(0).normal(size=(3, 6000)).round(4)
    lines = [template.format(a="a", b="b", c="c")]
    lines += [
        template.format(a=a[i], b=b[i] if i in filled else filler, c=c[i]).rstrip(",")
        for i in range(len(a))
    ]
    path = saved("\n".join(lines))
    listed = {channel.name: channel.samples for channel in read_contents(path).channels}
    np.testing.assert_allclose(listed["b"], np.where(np.isin(range(len(b)), filled), b, np.nan))
    np.testing.assert_allclose(read(path, fs=FS, channel="a").samples, a)


def test_a_table_is_the_same_in_pieces(saved, monkeypatch):
    monkeypatch.setattr(values, "_PIECE", 500)
    monkeypatch.setattr(values, "_PIECE_PER_COLUMN", 0)
    for form in "empty rows", "time stamps", "spaces", "comment among the values":
        test_every_sample_and_the_rate_are_found(saved, form, "\r\n")
    for form in "blank value", "text early", "shifted row", "a cell short between spaces":
        test_refusals_name_the_file_and_the_cause(saved, form)


def test_a_given_rate_must_agree_with_the_file(saved):
    path = saved(WITH_RATE["header"])
    assert read(path, fs=12_001).fs == 12_001
    with pytest.raises(InputError, match="12000 Hz, which conflicts with the 48000 Hz"):
        read(path, fs=48_000)


PIECES = st.sampled_from([*',;\t \n\r".-+e#0159', "nan", "time", "fs=", "1e999", "12:00:00", "µ"])


@settings(max_examples=80)
@given(
    form=st.sampled_from([*WITH_RATE.values(), ""]),
    edits=st.lists(st.tuples(st.integers(0, 600), st.integers(0, 30), PIECES), max_size=25),
)
def test_any_text_gives_channels_or_a_considered_refusal(tmp_path_factory, form, edits):
    text = form[:600]
    for place, length, piece in edits:
        text = text[:place] + piece + text[place + length :]
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(text.encode())
    try:
        assert read_contents(path).channels
    except InputError as error:
        assert error.__cause__ is None or "inside string" in str(error)  # an unclosed quote
