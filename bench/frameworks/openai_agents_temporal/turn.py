from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from agents import Runner

    from bench.frameworks.openai_agents_temporal.agent import agent


@workflow.defn
class Turn:
    @workflow.run
    async def run(self, prompt: str) -> str:
        # With these versions, a plain string does not survive the way to the model's activity.
        message = {"role": "user", "content": [{"type": "input_text", "text": prompt}]}
        return (await Runner.run(agent, input=[message])).final_output
