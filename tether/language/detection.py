"""The language of a message, read without a model."""

import re


def detect(text: str) -> str | None:
    text = text.lower()
    if re.search("[ა-ჰ]", text):
        return "ka"
    if re.search("[а-я]", text):
        return "ru"
    if re.search(r"\b(?:gamarjoba|madloba|aris|chemi|minda)\b", text):
        return "ka-Latn"
    return "en" if re.search("[a-z]{3}", text) else None
