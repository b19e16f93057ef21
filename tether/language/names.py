"""What languages are called. Georgian and Russian names are stems, without their endings."""

from typing import NamedTuple


class Names(NamedTuple):
    en: str
    ka: str
    ru: str


LANGUAGES = {
    "en": Names("English", "ინგლისურ", "английск"),
    "ka": Names("Georgian", "ქართულ", "грузинск"),
    "ru": Names("Russian", "რუსულ", "русс?к"),
    "ar": Names("Arabic", "არაბულ", "арабск"),
    "az": Names("Azerbaijani", "აზერბაიჯანულ", "азербайджанск"),
    "be": Names("Belarusian", "ბელარუსულ", "белорусск"),
    "bg": Names("Bulgarian", "ბულგარულ", "болгарск"),
    "cs": Names("Czech", "ჩეხურ", "чешск"),
    "de": Names("German", "გერმანულ", "немецк"),
    "el": Names("Greek", "ბერძნულ", "греческ"),
    "es": Names("Spanish", "ესპანურ", "испанск"),
    "fa": Names("Persian", "სპარსულ", "персидск"),
    "fi": Names("Finnish", "ფინურ", "финск"),
    "fr": Names("French", "ფრანგულ", "французск"),
    "he": Names("Hebrew", "ებრაულ", "иврит"),
    "hi": Names("Hindi", "ჰინდი", "хинди"),
    "hy": Names("Armenian", "სომხურ", "армянск"),
    "id": Names("Indonesian", "ინდონეზიურ", "индонезийск"),
    "it": Names("Italian", "იტალიურ", "итальянск"),
    "ja": Names("Japanese", "იაპონურ", "японск"),
    "kk": Names("Kazakh", "ყაზახურ", "казахск"),
    "ko": Names("Korean", "კორეულ", "корейск"),
    "nl": Names("Dutch", "ჰოლანდიურ", "голландск"),
    "pl": Names("Polish", "პოლონურ", "польск"),
    "pt": Names("Portuguese", "პორტუგალიურ", "португальск"),
    "ro": Names("Romanian", "რუმინულ", "румынск"),
    "sv": Names("Swedish", "შვედურ", "шведск"),
    "tr": Names("Turkish", "თურქულ", "турецк"),
    "uk": Names("Ukrainian", "უკრაინულ", "украинск"),
    "uz": Names("Uzbek", "უზბეკურ", "узбекск"),
    "zh": Names("Chinese", "ჩინურ", "китайск"),
}
