"""A photo is drawn anew, which bounds its pixels and leaves behind where and how it was taken."""

import io
import re
from math import ceil

from PIL import Image, ImageOps

from tether.plumbing.errors import Invalid, TooLarge

SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP", re.DOTALL)
FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
LONGEST_SIDE = 1536
MOST_PIXELS = 25_000_000  # To decode. A JPEG of many more is decoded at a fraction of its size.
QUALITY = 85


def redraw(content: bytes) -> tuple[bytes, int, int]:
    """An upright JPEG, its width and its height."""
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            scale = min(LONGEST_SIDE / max(image.size), 1)
            image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge("too_large", f"The photo has over {MOST_PIXELS:,} pixels.") from None
    except Exception:  # Decoders raise errors of many kinds for a damaged file.
        raise Invalid("unreadable_file", "The photo is damaged. Send it again.") from None
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    sheet = Image.new("RGB", picture.size, "white")
    sheet.paste(picture, mask=picture)
    sheet.save(jpeg := io.BytesIO(), "JPEG", quality=QUALITY)
    return jpeg.getvalue(), sheet.width, sheet.height
