import os
from datetime import timedelta

import uvloop
from agents import OpenAIProvider
from temporalio.openai_agents import ModelActivityParameters, OpenAIAgentsPlugin

from bench.frameworks import front, on_temporal
from bench.frameworks.openai_agents_temporal.agent import ACTIVITIES
from bench.frameworks.openai_agents_temporal.turn import Turn

os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"  # Traces are for uploading to OpenAI.
plugin = OpenAIAgentsPlugin(
    model_params=ModelActivityParameters(start_to_close_timeout=timedelta(seconds=60)),
    model_provider=OpenAIProvider(openai_client=front.provider),
    add_temporal_spans=False,
)
uvloop.run(on_temporal.serve(plugin, Turn, ACTIVITIES))
