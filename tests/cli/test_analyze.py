import asyncio
import json
import socket
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.responses import JSONResponse
from typer.testing import CliRunner

from cli.analyze.repository import analyze
from cli.main import app
from tests.peers.host import played_host

SUGGESTIONS = "/v1/domain-pack/suggestions"

ORDERS = """
@app.post("/api/v1/orders/{order_id}/refund")
def refund_order(order_id): ...
"""

SAMPLES = {
    "fastapi": {
        "shop.py": """
router = APIRouter(prefix="/orders")

@router.post("/{id}/refund")
async def start(id): ...

class OrderCreate(BaseModel):
    courier_id: int
"""
    },
    "flask": {
        "orders.py": '@bp.route("/<int:id>/refund")\ndef go(id): ...',
        "models.py": "class Order(db.Model):\n    courier = db.Column()",
    },
    "django": {
        "orders/urls.py": 'urlpatterns = [path("", a), path("<int:pk>/refund/", b)]',
        "orders/models.py": "class Parcel(models.Model):\n    courier = models.CharField()",
    },
    "express": {
        "routes/orders.js": "router.post('/refund', auth, go) // router.get('/hidden')",
        "db.js": "const orderSchema = new mongoose.Schema({\n  courier: String,\n})",
    },
    "nest": {
        "a.controller.ts": """
@Controller('orders')
export class A {
  @Post(':id')
  @ApiOperation({ summary: 'hidden (really)' })
  async refundOrder(@Param('id') id: string) {}
}
""",
        "types.ts": "export interface OrderDto { id: string; readonly courier?: string }",
    },
    "next": {
        "app/api/orders/[id]/refund/route.ts": "export async function POST() {}",
        "types.ts": "export enum OrderKind { Courier = 'hidden' }",
    },
    "controllers": {
        "OrdersController.cs": """
[Route("api/[controller]")]
public class OrdersController : ControllerBase {
    [HttpPost("{id:int}")]
    public async Task<ActionResult<Thing>> RefundAsync(int id) { /* hidden */ }
}
""",
        "Order.cs": 'public class Order { public string Courier { get; set; } = "hidden"; }',
    },
    "minimal": {
        "Program.cs": """
var group = app.MapGroup("/api/orders");
group.MapPost("/{id}/refund", (int id) => "hidden");
public record OrderDto(Dictionary<Guid, int> Id, string? Courier = null);
"""
    },
    "openapi": {
        "spec.yml": """
openapi: 3.1.0
paths:
  /v2/{id}/refund:
    post:
      tags: [Orders]
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Parcel"}}}}
components:
  schemas:
    Parcel: {properties: {courier: {type: string, example: hidden}}}
"""
    },
}

TRANSLATIONS = {
    "locales/ka.json": '{"orders": {"track": "{{hidden}} ამანათი"}, "menu": {"a": "hidden"}}',
    "locales/ka/orders.json": '{"track": "ამანათი"}',
    "config/shop.ka.yml": "ka:\n  order:\n    track: ამანათი\n",
    "ka.po": 'msgid ""\nmsgstr "hidden"\n\nmsgid "Your order"\nmsgstr ""\n"ამანა"\n"თი %(n)s"\n',
    "Text.ka.resx": '<root><data name="OrderTrack"><value>ამანათი {0}</value></data></root>',
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def as_windows_saves(files):
    return {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}


def route(domain):
    return f'@app.get("/{domain}")\ndef go(): ...'


def tether(*arguments, **env):
    clean = {"TETHER_URL": None, "TETHER_CI_KEY": None}
    return CliRunner().invoke(app, ["analyze", *map(str, arguments)], env=clean | env)


@pytest.mark.parametrize("saved", [dict, as_windows_saves])
@pytest.mark.parametrize("framework", SAMPLES)
def test_routes_name_the_domain_and_models_add_to_it(tmp_path, framework, saved):
    found = analyze(write(tmp_path, saved(SAMPLES[framework]))).lexicon
    assert list(found) == ["orders"]
    assert {"orders", "refund", "courier"} <= set(found["orders"])
    assert not {"hidden", "api", "dto", "guid", "string", "async"} & set(found["orders"])


@pytest.mark.parametrize("saved", [dict, as_windows_saves])
@pytest.mark.parametrize("name", TRANSLATIONS)
def test_translations_add_to_the_domain_that_their_key_mentions(tmp_path, name, saved):
    found = analyze(write(tmp_path, saved({"a.py": ORDERS, name: TRANSLATIONS[name]}))).lexicon
    assert {domain: set(words) for domain, words in found.items()} == {
        "orders": {"orders", "order", "refund", "ამანათი"}
    }


def test_a_word_that_most_domains_share_is_dropped(tmp_path):
    files = {f"{name}.py": route(f"{name}/export") for name in ("orders", "stock", "staff")}
    assert analyze(write(tmp_path, files)).lexicon["stock"] == ["stock"]


def test_what_git_ignores_is_not_read_even_from_a_subfolder(tmp_path):
    files = {
        ".git/info/exclude": "mine.py",
        ".gitignore": "\ufeff*.gen.py\r\n!\r\n/src/drafts/\r\n",
        "src/.gitignore": "!wanted.gen.py\n/local.py",
        "src/wanted.gen.py": route("orders"),
        "src/deep/local.py": route("stock"),
    }
    unread = ["mine", "other.gen", "local", "drafts/a", "node_modules/a", "tests/a", ".venv/a"]
    write(tmp_path, files | {f"src/{name}.py": route("hidden") for name in unread})
    for root in (tmp_path, tmp_path / "src"):
        assert list(analyze(root).lexicon) == ["orders", "stock"]


def test_links_are_not_followed_and_code_is_not_run(tmp_path):
    ran = tmp_path / "ran"
    write(tmp_path, {"out/a.py": route("hidden"), "in/a.py": f"open({str(ran)!r}, 'w'){ORDERS}"})
    (tmp_path / "in/folder").symlink_to(tmp_path / "out")
    (tmp_path / "in/file.py").symlink_to(tmp_path / "out/a.py")
    assert list(analyze(tmp_path / "in").lexicon) == ["orders"]
    assert not ran.exists()


def test_no_part_of_a_secret_becomes_a_word(tmp_path):
    labels = {
        "password": "swordfish",
        "help": "nino@swordfish.example https://swordfish.example sk_live_swordfish",
        "mixed": "sWordFish swordfish9",
    }
    files = {
        "a.py": ORDERS + route("orders/swordfish4f9Qx") + '\nclass Order:\n  key = "swordfish"',
        "config.json": '{"orders": {"dsn": "swordfish"}}',
        "locales/en.json": json.dumps({"orders": labels}),
    }
    assert set(analyze(write(tmp_path, files)).lexicon["orders"]) == {"orders", "order", "refund"}


def test_a_file_that_cannot_be_read_is_named_and_the_rest_still_count(tmp_path):
    aliases = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    files = {
        "a.py": ORDERS,
        "broken.py": "def (",
        "bundle.js": " " * 1_100_000,
        "wide.cs": "class A {}".encode("utf-16"),
        "locales/aliases.yml": aliases,
        "locales/cut.json": '{"a": ',
        "locales/deep.json": "[" * 100_000,
        "locales/deep.yml": "[" * 100_000,
    }
    found = analyze(write(tmp_path, files))
    assert list(found.lexicon) == ["orders"]
    reasons = {
        "broken.py": "not Python that this interpreter can parse",
        "bundle.js": "larger than 1 MB",
        "wide.cs": "not UTF-8 text",
        "locales/aliases.yml": "YAML aliases",
        "locales/cut.json": "not valid JSON",
        "locales/deep.json": "nested deeper",
        "locales/deep.yml": "nested deeper",
    }
    assert found.skipped.keys() == reasons.keys()
    assert all(reason in found.skipped[file] for file, reason in reasons.items()), found.skipped


def test_old_line_ends_and_decomposed_letters_give_the_same_words(tmp_path):
    files = {
        "a.ts": "// Routes\rrouter.post('/orders/refund', go)",
        "locales/ru.po": 'msgid "Order"\rmsgstr "Чаи\u0306ник"\r',
    }
    assert {"refund", "чайник"} <= set(analyze(write(tmp_path, files)).lexicon["orders"])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.data())
def test_a_damaged_file_gives_only_words(data):
    every = [*TRANSLATIONS.items(), *(pair for each in SAMPLES.values() for pair in each.items())]
    name, text = data.draw(st.sampled_from(every))
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text()) + text[start + data.draw(st.integers(0, 20)) :]
    with tempfile.TemporaryDirectory() as folder:
        found = analyze(write(Path(folder), {"first.py": ORDERS, name: damaged})).lexicon
    assert all(word.isalpha() for words in found.values() for word in words)


def test_finding_nothing_is_a_failure(tmp_path):
    done = tether(tmp_path, "--json")
    assert (done.exit_code, json.loads(done.stdout)["lexicon"]) == (1, {})
    assert "Found no domain words" in done.stderr


async def test_a_suggestion_carries_the_words_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"a.py": ORDERS}))
    async with played_host() as server:
        refusal = JSONResponse({"error": "invalid_key", "message": "The key is revoked."}, 401)
        server.on(SUGGESTIONS, {"id": "7"}, refusal)
        write(tmp_path, {".tether/local.env": f"TETHER_URL={server.url()}\nTETHER_CI_KEY=local"})
        filed = await asyncio.to_thread(tether, ".", "--suggest", "--json")
        refused = await asyncio.to_thread(tether, ".", "--suggest", TETHER_CI_KEY="old")

    assert [request.headers["X-Api-Key"] for request in server.requests] == ["local", "old"]
    assert server.requests[0].json == {
        "lexicon": {"orders": ["orders", "refund", "order"]},
        "source": "tether analyze",
    }
    assert json.loads(filed.stdout)["suggestion"] == {"id": "7"}
    assert refused.exit_code == 1
    assert "The key is revoked. Check --key or TETHER_CI_KEY." in refused.stderr


def test_the_local_stacks_key_is_not_sent_to_another_address(tmp_path, monkeypatch):
    local = "TETHER_URL=http://127.0.0.1:8080\nTETHER_CI_KEY=local"
    monkeypatch.chdir(write(tmp_path, {"a.py": ORDERS, ".tether/local.env": local}))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        keyless = tether(".", "--suggest", "--url", url)
        unreachable = tether(".", "--suggest", "--url", url, "--key", "k")
    assert (keyless.exit_code, "TETHER_CI_KEY" in keyless.stderr) == (2, True)
    assert (unreachable.exit_code, "Cannot reach" in unreachable.stderr) == (3, True)
