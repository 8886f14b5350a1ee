import pytest
from tableread import Model

from travel import Account, Desk


@pytest.fixture
def account() -> Account:
    return Account(trips={"B1": "Oslo in May"})


async def test_a_trip_is_cancelled_once_the_traveller_agrees(model: Model, account: Account) -> None:
    async def confirm(call_id: str, tool: str, args: object) -> bool:
        return model.allow(tool)

    model.play("scripts/cancel.yaml")
    assert await Desk(account, confirm).reply("Cancel Oslo.") == "Cancelled: Oslo in May"
    assert account.trips == {}


async def test_a_refusal_keeps_the_trip(model: Model, account: Account) -> None:
    async def confirm(call_id: str, tool: str, args: object) -> bool:
        return model.refuse(tool)

    model.play("""
        model:
          lead: [call: {transfer_to_trips: {}}, call: {cancel_trip: {reference: B1}}, say: It stands.]
        expect:
          - refused: {cancel_trip: 1}
          - ran: {cancel_trip: 0}
    """)
    await Desk(account, confirm).reply("Cancel Oslo.")
