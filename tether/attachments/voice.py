"""A voice note is measured by decoding it: its price follows its length, and a header can lie."""

import io
import re
import wave
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tether.plumbing.errors import Invalid, TooLarge

if TYPE_CHECKING:
    from av.container import InputContainer

RATE = 16_000  # What speech models listen at.
SAMPLE_BYTES = 2
CODECS = "opus,libopus,vorbis,aac,mp3,mp3float,amrnb,amrwb,pcm_u8,pcm_s16le,pcm_s24le,pcm_f32le"


@dataclass(frozen=True)
class Container:
    signature: bytes
    demuxer: str
    suffix: str
    media_type: str


CONTAINERS = (
    Container(rb"OggS", "ogg", ".ogg", "audio/ogg"),
    Container(rb"\x1a\x45\xdf\xa3", "webm", ".webm", "audio/webm"),
    Container(rb"\0...ftyp(M4A|mp4|iso|3gp|dash)", "mp4", ".m4a", "audio/mp4"),
    Container(rb"RIFF....WAVE", "wav", ".wav", "audio/wav"),
    Container(rb"ID3[\2-\4]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]", "mp3", ".mp3", "audio/mpeg"),
    Container(rb"\xff[\xf1\xf9]", "aac", ".aac", "audio/aac"),
    Container(rb"#!AMR", "amr", ".amr", "audio/amr"),
)


def container_of(content: bytes) -> Container | None:
    return next((each for each in CONTAINERS if re.match(each.signature, content, re.DOTALL)), None)


def measure(content: bytes, most_seconds: float) -> float:
    return len(_samples(content, most_seconds)) / SAMPLE_BYTES / RATE


def as_wav(content: bytes, seconds: float) -> bytes:
    """The very sound that was measured, in the one format that every server takes."""
    with wave.open(wav := io.BytesIO(), "wb") as writer:
        writer.setparams((1, SAMPLE_BYTES, RATE, 0, "NONE", ""))
        writer.writeframes(_samples(content, seconds + 1))
    return wav.getvalue()


def _samples(content: bytes, most_seconds: float) -> bytearray:
    import av  # Slow to load, and most processes never hear a voice note.

    container = container_of(content)
    assert container
    samples = bytearray()
    resampler = av.AudioResampler("s16", "mono", RATE)
    # FFmpeg knows hundreds of formats, some of which open other files. It may use only these.
    allowed = {"codec_whitelist": CODECS, "protocol_whitelist": "none"}
    try:
        with av.open(io.BytesIO(content), "r", container.demuxer, options=allowed) as sound:
            if not _is_speech(sound):
                raise Invalid("unsupported_file", "Send sound alone, as Opus, AAC, MP3 or WAV.")
            for frame in sound.decode(audio=0):
                for piece in resampler.resample(frame):
                    samples += bytes(piece.planes[0])[: piece.samples * SAMPLE_BYTES]
                if len(samples) > most_seconds * RATE * SAMPLE_BYTES:
                    raise TooLarge("too_long", f"A voice note may last {most_seconds:g} seconds.")
    except (av.FFmpegError, ValueError, OSError):
        samples.clear()
    if not samples:
        raise Invalid("unreadable_file", "The voice note is damaged or empty. Send it again.")
    return samples


def _is_speech(sound: "InputContainer") -> bool:
    """Not a video, though a recording may have a picture for its cover."""
    has_film = any(
        not each.disposition & each.disposition.attached_pic for each in sound.streams.video
    )
    decoders = [each.codec_context for each in sound.streams.audio]
    return not has_film and bool(decoders and decoders[0]) and decoders[0].name in CODECS.split(",")
