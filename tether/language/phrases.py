"""Patterns written once, in Georgian or Cyrillic letters, that match their Latin spellings too."""

import re

_SPELLINGS = """
    ა:a ბ:b გ:g დ:d ე:e ვ:v ზ:z თ:t,th ი:i კ:k,k' ლ:l მ:m ნ:n ო:o პ:p,p' ჟ:zh,j რ:r ს:s ტ:t,t'
    უ:u ფ:p,f,ph ქ:k,q ღ:gh,g,r ყ:y,q,k,q' შ:sh,s ჩ:ch,c ც:ts,c ძ:dz,z წ:ts,ts',w,c ჭ:ch,ch',w,c
    ხ:kh,x,h ჯ:j,dj ჰ:h
    а:a б:b в:v,w г:g д:d е:ё,e,ye,je,yo,jo ж:zh,j з:z и:i й:y,j,i, к:k л:l м:m н:n о:o п:p р:r с:s
    т:t у:u ф:f х:kh,h,x ц:ts,c ч:ch,4 ш:sh,6,w щ:shch,sch,sh,w ъ:', ы:y,i ь:', э:e ю:yu,ju,iu,u
    я:ya,ja,ia,a
"""
_ANY_SPELLING = {
    ord(letter): f"(?:{letter}|{spellings.replace(',', '|')})"
    for letter, spellings in (entry.split(":") for entry in _SPELLINGS.split())
}
_APOSTROPHES = str.maketrans("’ʼ‘`İ", "''''i")


def phrase(*alternatives: str) -> re.Pattern[str]:
    """Matches whole words of `lowered` text. Native letters may not stand inside `[...]`."""
    either = "|".join(alternatives).translate(_ANY_SPELLING)
    return re.compile(rf"(?<![\w'])(?:{either})(?!'?\w)")


def lowered(text: str) -> str:
    """Lower case with one kind of apostrophe, every letter keeping its position."""
    return text.translate(_APOSTROPHES).lower()
