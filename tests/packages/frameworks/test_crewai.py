"""CrewAI opens a new conversation for each attempt at a task. tests/agents/check-apps runs this."""

from typing import Any

from crewai import LLM, Agent, Crew, Task, TaskOutput
from crewai.lite_agent_output import LiteAgentOutput
from crewai.tools import tool
from tableread import Model, wrap


def names_a_price(output: TaskOutput | LiteAgentOutput) -> tuple[bool, Any]:
    return (True, output.raw) if "euros" in output.raw else (False, "Name the price in euros.")


@tool("price_of")
@wrap
def price_of(item: str) -> str:
    """Look up what an item costs."""
    return f"A {item} costs 12 euros."


def write_advert() -> str:
    writer = Agent(
        role="Copywriter", goal="Sell kettles.", backstory="You write adverts.", llm=LLM("gpt-4o"), tools=[price_of]
    )
    task = Task(description="Advertise the kettle.", expected_output="A line.", agent=writer, guardrail=names_a_price)
    return str(Crew(agents=[writer], tasks=[task]).kickoff())


def conversation_lengths(model: Model) -> list[int]:
    return [len(entry["request"]["messages"]) for entry in model.trace()]


def test_three_attempts_play_three_steps(model: Model) -> None:
    model.play("""
        model:
          lead:
            order: arrival
            steps:
              - say: It boils water.
              - say: It boils water fast.
              - say: It boils water for 12 euros.
        expect:
          - sees: {lead: Name the price in euros.}
    """)
    assert write_advert() == "It boils water for 12 euros."
    assert [entry["step"] for entry in model.trace()] == [1, 2, 3]
    assert conversation_lengths(model) == [1, 1, 1]


def test_the_second_attempt_uses_a_tool(model: Model) -> None:
    model.play("""
        model:
          lead:
            order: arrival
            steps:
              - say: It boils water.
              - call: {price_of: {item: kettle}}
              - say: "{{ last_result }}"
        expect:
          - ran: {price_of: 1}
          - failed: {price_of: 0}
    """)
    assert write_advert() == "A kettle costs 12 euros."
    assert [entry["step"] for entry in model.trace()] == [1, 2, 3]
