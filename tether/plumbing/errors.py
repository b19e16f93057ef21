"""The ways a request is refused. The API gives each kind its status."""


class Refusal(Exception):
    """`code` is for programs; `message` names the cause and the mend; `details` join the body."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details


class Invalid(Refusal):
    def at(self, field: str, named: str) -> "Invalid":
        """The same refusal, about one field of a larger request."""
        return Invalid(self.code, f"{named}: {self.message}", **self.details | {"field": field})


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    pass


class Conflict(Refusal):
    pass


class TooLarge(Refusal):
    pass


class Unavailable(Refusal):
    pass


class TooFast(Refusal):
    def __init__(self, code: str, message: str, retry_after: int) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after


class Misconfigured(Exception):
    """Something the operator must mend before Tether can start. The message says how."""


class TryAgain(Exception):
    """An attempt failed in a way that the next may not. `status` enters Temporal's history."""

    def __init__(self, status: str, after: float | None = None) -> None:
        super().__init__(status)
        self.after = after
