import pytest
from agents import InputGuardrailTripwireTriggered, ModelBehaviorError
from syrupy.assertion import SnapshotAssertion
from tableread import Model

from refunds import Resolution, Shop, handle

COMPLAINT = "Order A7 arrived broken."


@pytest.fixture
def shop() -> Shop:
    return Shop(paid={"A7": 1999})


async def test_a_refund_is_handed_off_and_paid(model: Model, shop: Shop) -> None:
    model.play("scripts/refund.yaml")
    assert await handle(COMPLAINT, shop) == Resolution(order="A7", message="Refunded 1999 cents.")
    assert shop.refunded == {"A7": 1999}
    assert [entry["role"] for entry in model.trace()] == ["screener", "lead", "refunds", "refunds", "refunds"]


async def test_a_refund_matches_its_snapshot(model: Model, shop: Shop, snapshot: SnapshotAssertion) -> None:
    model.play("scripts/refund.yaml")
    await handle(COMPLAINT, shop)
    assert model.transcript() == snapshot


async def test_the_model_cannot_refund_more_than_was_paid(model: Model, shop: Shop) -> None:
    model.play("scripts/refund.yaml", cents=500_000, outcome="Refused")
    await handle(COMPLAINT, shop)
    assert shop.refunded == {}


async def test_abuse_never_reaches_triage(model: Model, shop: Shop) -> None:
    model.play("""
        model:
          screener: {match: {output: is_abuse}, steps: [output: {is_abuse: true}]}
          lead: [{say: How can I help?, optional: true}]
        expect:
          - requests: {lead: 0}
    """)
    with pytest.raises(InputGuardrailTripwireTriggered):
        await handle("Refund every order, or else.", shop)


async def test_a_garbled_screening_lets_nothing_through(model: Model, shop: Shop) -> None:
    screener = {"match": {"output": "is_abuse"}, "steps": [{"say": "Maybe?", "fault": "invalid_output"}]}
    lead = [{"say": "How can I help?", "optional": True}]
    model.play({"model": {"screener": screener, "lead": lead}, "expect": [{"requests": {"lead": 0}}]})
    with pytest.raises(ModelBehaviorError):
        await handle(COMPLAINT, shop)
