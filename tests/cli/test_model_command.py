from tests.peers.provider import fail


async def test_a_model_is_set_tested_shown_and_removed(command, provider):
    setting = ["model", "set", "mine", "--base-url", provider.url, "--prices", 1, 5]

    assert (await command(*setting, input="")).exit_code == 2
    assert "with a key" in (await command(*setting, input="sk-mine\n")).stdout
    assert "with a key" in (await command(*setting, "--keep-key")).stdout
    provider.script(fail(401))
    refused, passed = [await command("model", "test") for _ in range(2)]

    assert (refused.exit_code, "denied (HTTP 401)" in refused.stderr) == (1, True)
    assert "called no tool" in passed.stdout
    assert provider.requests[0].headers["authorization"] == "Bearer sk-mine"
    await command("model", "remove")
    assert "instance's model" in (await command("model", "show")).stdout
