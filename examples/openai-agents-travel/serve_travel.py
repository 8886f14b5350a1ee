"""Puts the travel desk behind ACP, for `tableread run`."""

from contextlib import nullcontext

from tableread.acp import serve

from travel import Account, Desk

serve("travel", lambda session: nullcontext(Desk(Account(), session.approve).reply))
