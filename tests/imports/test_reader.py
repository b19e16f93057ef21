import json

import pytest
import yaml

from tests.imports.documents import CATEGORIES, body, document, offer_of
from tether.imports.reader import read
from tether.plumbing.errors import Invalid

AS_YAML = yaml.safe_dump(json.loads(json.dumps(CATEGORIES)), sort_keys=False)
AS_JSON = json.dumps(CATEGORIES, indent="\t")
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)
)


@pytest.mark.parametrize("text", [AS_YAML, f"# Shop\n---\n{AS_YAML}---\n", AS_JSON], ids=len)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_document_reads_the_same_however_it_was_saved(text, encoding, newline):
    assert read(text.replace("\n", newline).encode(encoding)) == CATEGORIES


def test_yaml_is_read_as_its_authors_mean_it():
    text = b"200: [NO, on, 007, 2024-01-01, 12:30, =, '1', 1, 1.5, True, ~]"
    assert read(text) == {
        "200": ["NO", "on", "007", "2024-01-01", "12:30", "=", "1", 1, 1.5, True, None]
    }


def test_aliases_and_merges_are_followed():
    assert read(b"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no `openapi`"),
        (b"<html>Sign in</html>", "no `openapi`"),
        (b'{"openapi": "3.0.0",\n "paths": {', "not valid JSON.*line 2"),
        (b"openapi: 3.0.0\npaths:\n\t/a: 1", "YAML.*line 3"),
        (b"openapi: 3.0.0\ninfo: caf\xe9 shop", "UTF-8"),
        (b"swagger: '1.2'", "version 1.2"),
        (b"openapi: 3.0.0\npaths: []", "no operations"),
        (b"a: 1\n---\nb: 2", "several"),
        (b"a: &a [*a]", "alias at line 1"),
        (ALIASES.encode(), "aliases"),
        (MERGES.encode(), "aliases"),
        (b"[" * 100_000, "nest"),
        (b"[%s0]" % (b"0," * 2_000_000), "2,000,000 values"),
        (b"a: " + b"[" * 100_000, "nest"),
        (document({"/a": {"post": body({"$ref": "common.yaml#/Order"})}}), "remote.*common.yaml"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_document_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        offer_of(content)
