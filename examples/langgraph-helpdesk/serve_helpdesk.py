"""Puts the help desk behind ACP, for `tableread run`."""

from contextlib import nullcontext

from tableread.acp import serve

from helpdesk import HelpDesk, Records

serve("helpdesk", lambda session: nullcontext(HelpDesk(Records(), session.approve).reply))
