"""The failures that are not bugs. Any other exception fails its job with a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

OK = "ok"  # the `status` of a result; any other is the message of a `CannotFit`


class InputError(ValueError):
    """A fault in the user's config or files. The message names the file, the place and the fix."""


class Unreachable(InputError):
    """A file could not be fetched. An optional dataset is then left out, for this `reason`."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason, remedy)
        self.reason = reason

    def __str__(self) -> str:
        return "\n".join(self.args)


class CannotFit(ValueError):
    """A method does not apply to this data. The message becomes its `status` in the tables."""


def suggest(name: object, choices: Iterable[object]) -> str:
    """Return a sentence with the choice nearest to a wrong name, and the valid choices."""
    names = [str(choice) for choice in choices]
    by_folded = {choice.casefold(): choice for choice in names}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f"Did you mean '{by_folded[nearest[0]]}'? " if nearest else ""
    return f"{hint}Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else ''}."
