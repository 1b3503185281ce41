"""What a member may do from where they sit. Commands and buttons are checked alike."""

from bot.actions import Action, Reset, Show
from bot.store.keys import Kind
from bot.store.seats import Seat
from engine.errors import Refusal

VIEWS_OF_THE_ANSWER = ("landscape", "epochs", "linear")
BY_HAND = "In a challenge you lower the log-loss by hand, with /weights and /bias."


def require_staff(seat: Seat, what: str, instead: str) -> None:
    if seat.member.guild is None:
        raise Refusal(f"There is no class in a DM, so nobody can {what} here. {instead}")
    if not seat.is_staff:
        raise Refusal(
            f"Only staff can {what}: members with Manage Channels or the teaching role. {instead}"
        )


def forbid_in_challenge(seat: Seat, what: str) -> None:
    if seat.room.kind is Kind.CHALLENGE:
        raise Refusal(f"{what} is off until the challenge ends. {BY_HAND}")


def check_action(seat: Seat, action: Action) -> None:
    if not action.by_hand:
        forbid_in_challenge(seat, f"/{action.command}")
    if isinstance(action, Show) and action.view in VIEWS_OF_THE_ANSWER:
        forbid_in_challenge(seat, f"The {action.view} view")
    if isinstance(action, Reset) and seat.room.kind is Kind.CLASS:
        require_staff(
            seat, "reset the class model", "Use /sandbox for a copy of your own that you can reset."
        )
