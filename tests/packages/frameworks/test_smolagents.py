"""smolagents rewrites its history as text before each request. tests/agents/check-apps runs this."""

from smolagents import CodeAgent, OpenAIModel, ToolCallingAgent, tool
from tableread import Model, wrap


@tool
@wrap
def shelf_of(title: str) -> str:
    """Say where a book stands.

    Args:
        title: The book's title.
    """
    return f"{title} is on shelf 4."


@tool
@wrap
def reserve(title: str) -> str:
    """Put a book aside.

    Args:
        title: The book's title.
    """
    return f"{title} is reserved."


def test_a_tool_calling_agent_plays_three_steps(model: Model) -> None:
    model.play("""
        model:
          lead:
            - call: {shelf_of: {title: Emma}}
            - call: {reserve: {title: Emma}}
            - call: {final_answer: {answer: It waits for you.}}
        expect:
          - ran: {shelf_of: 1, reserve: 1}
          - order: [shelf_of, reserve]
          - sees: {lead: [Emma is on shelf 4., Emma is reserved.]}
    """)
    assert ToolCallingAgent([shelf_of, reserve], OpenAIModel("m")).run("Reserve Emma.") == "It waits for you."
    assert [entry["step"] for entry in model.trace()] == [1, 2, 3]


def test_a_code_agent_plays_three_steps(model: Model) -> None:
    model.play("""
        agent_tools: [shelf_of, reserve]
        model:
          lead:
            - say: <code>place = shelf_of("Emma"); print(place)</code>
            - say: <code>print(reserve("Emma"))</code>
            - say: <code>final_answer(place)</code>
        expect:
          - ran: {shelf_of: 1, reserve: 1}
          - sees: {lead: [Emma is on shelf 4., Emma is reserved.]}
    """)
    assert CodeAgent([shelf_of, reserve], OpenAIModel("m")).run("Reserve Emma.") == "Emma is on shelf 4."
    assert [entry["step"] for entry in model.trace()] == [1, 2, 3]
