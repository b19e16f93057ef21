"""Text that Tether writes itself, in the four languages it speaks without a model."""

from dataclasses import dataclass

# The spellings that people type most often, which a reader of Latin-typed Georgian expects.
_LATIN = str.maketrans(
    dict(
        zip(
            "აბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ",
            "a b g d e v z t i k l m n o p zh r s t u f q gh y sh ch ts dz ts ch kh j h".split(),  # noqa: SIM905
            strict=True,
        )
    )
)


@dataclass(frozen=True)
class Notice:
    en: str
    ka: str
    ru: str

    def say(self, language: str, **fields: object) -> str:
        """The notice in that language, or in English. Fields are filled in as they are."""
        template = {"ka": self.ka, "ka-Latn": self.ka.translate(_LATIN), "ru": self.ru}
        return template.get(language, self.en).format(**fields)
