import io
import random

from PIL import ExifTags, Image

from ludex.dsl.diagnostics import Report
from ludex.dsl.source import Source, Span
from ludex.workbench.render.components.artwork import read_picture


def test_a_photograph_with_damaged_metadata_is_read_or_reported(tmp_path):
    exif, whole = Image.Exif(), io.BytesIO()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "x" * 9, 282: 72.0, 296: 2})
    Image.new("RGB", (8, 4)).save(whole, "jpeg", exif=exif)
    span, rng = Span(Source("mine.rules", "", tmp_path / "mine.rules"), 0, 0), random.Random(0)
    verdicts = set()
    for number in range(600):
        data = bytearray(whole.getvalue())
        for _ in range(2):
            data[rng.randrange(20, 110)] = rng.choice([0, 1, 2, 3, 4, 5, 7, 11, 26, 255])
        (tmp_path / f"{number}.jpg").write_bytes(data)
        report = Report()
        picture = read_picture(f"{number}.jpg", span, report)
        assert (picture is None) == report.failed
        verdicts.add(report.failed)
    assert verdicts == {True, False}
