"""Files as phones and browsers make them."""

import io
import math
from array import array

import av
from PIL import ExifTags, Image

from tests.product import ok

CAMERA = "Nino's phone"
RATE = 48_000


def photo(size=(400, 300), format="JPEG", mode="RGB", color="teal", turned=False):
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = CAMERA
    exif[ExifTags.Base.Orientation] = 6 if turned else 1
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    Image.new(mode, size, color).save(file := io.BytesIO(), format, exif=exif, comment=CAMERA)
    return file.getvalue()


def voice_note(seconds=2, container="ogg", codec="libopus", with_film=False):
    tone = array("h", (int(8000 * math.sin(step / 20)) for step in range(RATE)))
    with av.open(file := io.BytesIO(), "w", container) as written:
        sound = written.add_stream(codec, RATE, layout="mono")
        if with_film:
            film = written.add_stream("mpeg4", width=16, height=16)
            written.mux([*film.encode(av.VideoFrame(16, 16, "yuv420p")), *film.encode()])
        for second in range(seconds):
            frame = av.AudioFrame("s16", "mono", RATE)
            frame.planes[0].update(tone.tobytes())
            frame.sample_rate, frame.pts = RATE, second * RATE
            written.mux(sound.encode(frame))
        written.mux(sound.encode())
    return file.getvalue()


def upload(client, content, name="file", type="application/octet-stream"):
    return client.post("/v1/attachments", files={"file": (name, content, type)})


async def attach(client, content, name="file"):
    """The `attachments` of a message with this one file."""
    return [ok(await upload(client, content, name))["id"]]
