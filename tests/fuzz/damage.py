"""Sound inputs with a few faults in them, which get further into a parser than noise does.

FUZZ_TIMES=50 tries fifty times the examples, and FUZZ_SEED=2 tries other ones.
"""

import copy
import os

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("FUZZ_TIMES", 1))
SEED = int(os.environ.get("FUZZ_SEED", 1))

ODD_TEXTS = [
    *("", " ", "\0", "\ud800", "\r\n", "\u2028", "²", "İ", "ქ", "%", "%00", "{", "{a}", "[", "("),
    *("/", "..", "#", "#/", "-1", "NaN", "1e999", "9" * 5_000, "a{99999999999999999999}"),
    *("http://[", "http://shop.example:99999", "http://xn--.example", "http://shop.example/{"),
    "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(1_500)),  # Too long for an index.
]
ODD_VALUES = [None, True, 0, -1, 0.5, 2**31, 2**63, 10**400, 1e308, 5e-324, [], {}, [[]], [{}]]
values = st.sampled_from(ODD_TEXTS + ODD_VALUES) | st.text(max_size=8)


def seeded(examples):
    """Without shrinking: against a server it takes minutes, and the inputs are small already."""
    chosen = settings(
        max_examples=examples * TIMES,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(SEED)(chosen(test))


def _places(node):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from _places(node[key])


@st.composite
def damaged_data(draw, sound):
    """JSON in which some values are replaced, dropped, renamed or copied from elsewhere."""
    holder = [copy.deepcopy(sound)]
    for _ in range(draw(st.integers(1, 3))):
        places = list(_places(holder))
        parent, key = draw(st.sampled_from(places[::-1]))
        match draw(st.sampled_from(["replace", "extend", "drop", "rename", "copy"])):
            case "extend" if isinstance(parent[key], str):
                parent[key] += draw(st.sampled_from(ODD_TEXTS))
            case "drop" if parent is not holder:
                del parent[key]
            case "rename" if isinstance(parent, dict):
                parent[draw(st.sampled_from(ODD_TEXTS))] = parent.pop(key)
            case "copy":
                other, name = draw(st.sampled_from(places))
                parent[key] = copy.deepcopy(other[name])
            case _:
                parent[key] = copy.deepcopy(draw(values))
    return holder[0]


@st.composite
def damaged_bytes(draw, sound):
    """A file in which some stretches are replaced by noise, or by other stretches of it."""
    odd = st.sampled_from(ODD_TEXTS).map(lambda text: text.encode(errors="surrogatepass"))
    stretch = st.builds(
        lambda at, size: sound[at : at + size], st.integers(0, len(sound)), st.integers(1, 60)
    )
    content = sound
    for _ in range(draw(st.integers(1, 4))):
        at, size = draw(st.integers(0, len(content))), draw(st.sampled_from([0, 1, 2, 4, 30]))
        put = draw(odd | stretch | st.binary(min_size=size, max_size=size))
        content = content[:at] + put + content[at + size :]
    return content
