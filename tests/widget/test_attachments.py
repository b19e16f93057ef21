from pathlib import Path

from playwright.async_api import expect

from tests.attachments.samples import photo
from tests.browser import assert_accessible
from tests.peers.provider import say
from tests.widget.site import Site

# A tone stands in for the microphone. The recorder is the browser's own.
MICROPHONE = """() => {
    navigator.mediaDevices.getUserMedia = async () => {
        const sound = new AudioContext();
        const [tone, output] = [sound.createOscillator(), sound.createMediaStreamDestination()];
        tone.connect(output);
        tone.start();
        window.sound = sound;
        window.microphone = output.stream;
        return output.stream;
    };
}"""
CENTRE = "canvas => [...canvas.getContext('2d').getImageData(99, 99, 1, 1).data]"


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def test_a_visitor_sends_files_and_a_voice_note(start, provider, host, open_page):
    product = await start(model_sees_photos=True, transcription_model="whisper-1")
    chat = await Site(product, await product.tenant(), host, open_page).visit()
    page, tray = chat.page, chat.page.locator(".tray")

    chosen = [file("cup.png", photo(format="PNG", color="white")), file("<b>.txt", b"Order 1042")]
    await page.locator("[type=file]").set_input_files([*chosen, file("a.exe", b"MZ\0")])
    await expect(tray).to_contain_text("a.exe: We cannot open this.")
    await expect(tray.locator("[aria-busy=false]")).to_have_count(2)
    await page.reload()
    await expect(tray.locator(".file")).to_have_count(2)
    await chat.say("It came broken")

    await expect(chat.answers).to_have_count(1)
    assert len(provider.requests[0].photos) == 1 and "Order 1042" in provider.requests[0].prompt
    canvas = await chat.thread.locator("canvas").element_handle()
    await page.wait_for_function(f"canvas => ({CENTRE})(canvas)[0] === 255", arg=canvas)
    async with page.expect_download() as saving:
        await chat.press("<b>.txt")
    assert Path(await (await saving.value).path()).read_bytes() == b"Order 1042"  # noqa: ASYNC240

    provider.script_transcriptions(say("Where is my order?"))
    await page.evaluate(MICROPHONE)
    await chat.press("Record a voice note")
    await expect(tray).to_have_text("Recording…")
    await page.wait_for_function("() => sound.currentTime > 0.5")
    await chat.press("Stop recording")
    await chat.press("Send")

    await expect(page.locator(".transcript")).to_have_text("Where is my order?")
    await expect(chat.answers).to_have_count(2)
    assert not await page.evaluate("() => microphone.active")
    await assert_accessible(page)
