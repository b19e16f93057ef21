import io
import struct
import wave

import pytest
from PIL import Image

from tests.attachments.samples import CAMERA, photo, voice_note
from tether.attachments import files, voice
from tether.llm.prices import Prices
from tether.plumbing.errors import Misconfigured, Refusal
from tether.plumbing.settings import Settings

SETTINGS = Settings(_env_file=None, max_voice_seconds=3, max_attachment_bytes=1_000_000)


def check(content, name="file", declared_type=None):
    return files.check(content, name, declared_type, SETTINGS)


def refusal(*file):
    with pytest.raises(Refusal) as refused:
        check(*file)
    return refused.value.code


def test_a_photo_is_turned_upright_and_shrunk():
    checked = check(photo((8000, 4000), turned=True), "IMG_1.JPEG")
    assert Image.open(io.BytesIO(checked.content)).size == (768, 1536)
    assert (checked.name, checked.width, checked.height) == ("IMG_1.jpg", 768, 1536)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_nothing_but_a_photos_pixels_is_kept(format):
    sent = photo(format=format) + b"<script>trailer</script>"
    assert CAMERA.encode() in sent

    checked = check(sent, "page.html", "text/html")

    assert (checked.name, checked.media_type) == ("page.jpg", "image/jpeg")
    assert CAMERA.encode() not in checked.content and b"trailer" not in checked.content
    assert not Image.open(io.BytesIO(checked.content)).getexif()


def test_what_is_transparent_becomes_white():
    checked = check(photo(format="PNG", mode="RGBA", color=(0, 0, 0, 0)))
    assert Image.open(io.BytesIO(checked.content)).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("container", "codec", "name"),
    [
        ("ogg", "libopus", "voice.ogg"),
        ("webm", "libopus", "voice.webm"),
        ("mp4", "aac", "voice.m4a"),
        ("adts", "aac", "voice.aac"),
        ("mp3", "mp3", "voice.mp3"),
        ("wav", "pcm_s16le", "voice.wav"),
    ],
)
def test_a_voice_note_is_sent_on_exactly_as_long_as_it_was_measured(container, codec, name):
    checked = check(voice_note(2, container, codec), "")

    assert (checked.kind, checked.name) == ("voice", name)
    assert checked.seconds == pytest.approx(2, abs=0.1)
    with wave.open(io.BytesIO(voice.as_wav(checked.content, checked.seconds))) as sent:
        assert sent.getnframes() / sent.getframerate() == checked.seconds


def test_a_voice_notes_header_is_not_believed():
    sound = voice_note(4, "webm")
    claim = sound.index(b"\x44\x89\x88") + 3  # Matroska's duration, in milliseconds.
    assert refusal(sound[:claim] + struct.pack(">d", 1000) + sound[claim + 8 :]) == "too_long"


@pytest.mark.parametrize(
    ("content", "name", "declared_type", "kept_as"),
    [
        (b"%PDF-1.7", "invoice.exe", None, "invoice.pdf"),
        (b"a,b", "C:\\Users\\nino\\შეკვეთა.CSV", "application/vnd.ms-excel", "შეკვეთა.csv"),
        (b"Hello", "../../a\r\n\0b\u202e.txt", None, "ab.txt"),
        (b"Hello", "", "text/plain; charset=utf-8", "document.txt"),
        ("Hello".encode("utf-16"), "note.txt", None, "note.txt"),
    ],
)
def test_a_documents_name_is_made_safe(content, name, declared_type, kept_as):
    assert check(content, name, declared_type).name == kept_as


def test_other_files_are_refused():
    assert refusal(b"<html>", "page.html", "text/plain") == "unsupported_file"
    assert refusal(b"<svg/>", "logo.svg", "image/svg+xml") == "unsupported_file"
    assert refusal(b"MZ\x90\0", "notes.txt") == "unsupported_file"
    assert refusal(b"PK\x03\x04\0", "files.zip") == "unsupported_file"
    assert refusal(voice_note(1, "mp4", "aac", with_film=True)) == "unsupported_file"
    assert refusal(voice_note(1, "ogg", "flac")) == "unsupported_file"
    assert refusal(b"") == refusal(photo()[:700]) == refusal(b"OggS" * 9) == "unreadable_file"
    assert refusal(b"a" * 1_000_001, "long.txt") == "too_large"
    assert refusal(photo((6000, 6000), "PNG", "1", 0)) == "too_large"


def test_speech_needs_a_price_by_the_minute():
    def price(model, **more):
        return Prices(Settings(_env_file=None, transcription_model=model, **more)).of_speech(59.5)

    assert str(price("whisper-1").normalize()) == "0.006"
    assert price("my-own", transcription_price=0) == 0
    with pytest.raises(Misconfigured, match="TETHER_TRANSCRIPTION_PRICE"):
        price("gpt-4o-transcribe")
