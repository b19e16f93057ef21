"""Runs demo/eval.yaml against SmolLM2-1.7B-Instruct under Ollama. Arguments go to `tether eval`.

The first run downloads 3.4 GB of weights and quantises them; later runs find them cached.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import snapshot_download

from cli.stack.process import HOST, Server, kept_port, listening
from cli.stack.programs import programs

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "model.safetensors"]
BASE, MODEL = "smollm2-base", "smollm2"
OLLAMA = "ollama 0.24.* cpu*" if sys.platform == "linux" else "ollama 0.24.*"

ROOT = Path(__file__).parents[1]
TETHER = Path(sys.executable).with_name("tether")
# Whatever else is set, the run must reach neither another database nor a model that costs money.
CLEAN = {k: v for k, v in os.environ.items() if not k.startswith(("TETHER_", "OPENAI_"))}


@contextmanager
def ollama(folder: Path) -> Iterator[str]:
    """Serves the model, and gives the base URL."""
    program = programs(OLLAMA) / "ollama"
    port = kept_port(folder / "ollama.port")
    env = CLEAN | {
        "HOME": str(program.parents[1] / "home"),  # Where it keeps its models.
        "OLLAMA_HOST": f"{HOST}:{port}",
        "OLLAMA_KEEP_ALIVE": "1h",
        "OLLAMA_NO_CLOUD": "1",
    }

    def create(name: str, modelfile: str, *flags: str) -> None:
        (folder / "Modelfile").write_text(modelfile)
        subprocess.run([program, "create", name, *flags], cwd=folder, env=env, check=True)

    with Server(
        "Ollama",
        [program, "serve"],
        log=folder / "ollama.log",
        ready=lambda: listening(port),
        options={"env": env},
    ):
        if subprocess.run([program, "show", BASE], env=env, capture_output=True).returncode:
            # Ollama follows no link out of a model's folder, and the hub's cache is all links.
            shutil.copytree(snapshot_download(REPOSITORY, allow_patterns=FILES), folder / "weights")
            create(BASE, "FROM weights", "--quantize", "q4_K_M")
        create(MODEL, f"FROM {BASE}\n" + (ROOT / "scripts/smollm2.Modelfile").read_text())
        yield f"http://{HOST}:{port}/v1"


def demo(folder: Path, model_url: str) -> Server:
    settings = {
        "TETHER_MODEL_BASE_URL": model_url,
        "TETHER_MODEL_API": "chat",
        "TETHER_MODEL": MODEL,
        "TETHER_MODEL_PRICES": json.dumps({MODEL: {"input": 0, "output": 0}}),
        "TETHER_MODEL_TEMPERATURE": "0",
        # Offered them, a model this small searches the documents for an order, round after round.
        "TETHER_OWN_TOOLS_ENABLED": "false",
        # Long enough to read a prompt on a CPU. It also ends a reply that would never stop.
        "TETHER_REQUEST_TIMEOUT_SECONDS": "300",
    }
    log = folder / "demo.log"
    return Server(
        "The demo",
        [TETHER, "demo", "--port", "0"],
        log=log,
        ready=lambda: "Tether is running" in log.read_text(),
        options={"cwd": folder, "env": CLEAN | settings},
    )


def main() -> int:
    with (
        tempfile.TemporaryDirectory(prefix="tether-model-") as name,
        ollama(folder := Path(name)) as url,
        demo(folder, url),
    ):
        command = [TETHER, "eval", ROOT / "demo/eval.yaml", *sys.argv[1:]]
        return subprocess.run(command, cwd=folder, env=CLEAN).returncode


if __name__ == "__main__":
    sys.exit(main())
