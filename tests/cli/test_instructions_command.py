import json

import pytest

from tests.product import ok

TEXT = "Be brief.\n\nნუ დაჰპირდები თარიღს.\n"
WINDOWS = TEXT.replace("\n", "\r\n")


@pytest.fixture
def instructions(command):
    return lambda *arguments, **options: command("instructions", *arguments, **options)


@pytest.mark.parametrize(
    "content",
    [TEXT.encode(), WINDOWS.encode("utf-8-sig"), WINDOWS.encode("utf-16")],
    ids=["clean", "bom", "utf-16"],
)
async def test_every_source_gives_the_same_text(instructions, tenant, tmp_path, content):
    (tmp_path / "rules.md").write_bytes(content)
    for source in (["rules.md"], ["-"], []):
        assert (await instructions("set", *source, input=content)).exit_code == 0
        assert ok(await tenant.get("/v1/instructions"))["text"] == TEXT
    assert (await instructions("show")).stdout == TEXT


async def test_a_draft_changes_nothing_in_use(instructions):
    assert (await instructions("show", "--draft")).exit_code == 1
    await instructions("set", "--draft", input=TEXT)

    assert (await instructions("show", "--draft")).stdout == TEXT
    assert (await instructions("show")).stdout == ""
    assert "no versions" in (await instructions("versions")).stdout


async def test_a_version_is_listed_shown_and_restored(instructions):
    for text in ("One.", "Two."):
        await instructions("set", input=text)

    assert "Version 3" in (await instructions("restore", 1)).stdout

    assert json.loads((await instructions("show", "--json")).stdout)["text"] == "One."
    assert (await instructions("show", "--version", 2)).stdout == "Two.\n"
    rows = (await instructions("versions")).stdout.splitlines()[1:]
    assert [(row[0], "in use" in row) for row in rows] == [("3", True), ("2", False), ("1", False)]
    assert (await instructions("restore", 9)).exit_code == 1


async def test_bad_input_leaves_the_instructions_as_they_were(instructions):
    await instructions("set", input=TEXT)
    for content, code in ((b" \n", 2), (b"caf\xe9", 2), (b"x" * 32_001, 1), (b"B\0e\0", 1)):
        assert (await instructions("set", input=content)).exit_code == code
    assert (await instructions("set", "missing.md")).exit_code == 2
    assert (await instructions("show")).stdout == TEXT

    await instructions("set", "--allow-empty", input="")
    assert (await instructions("show")).stdout == ""
