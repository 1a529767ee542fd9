"""The exception for invalid user input."""

from perceptron.messages import Message


class InputError(ValueError):
    """Invalid input, described by a one-line `message`.

    `field` is the name of the option at fault, if there is one. `reason` is the text for a form to show
    beside that field: the message itself, unless a shorter one is given.
    """

    def __init__(self, message: str, field: str = "", *, reason: str = "") -> None:
        super().__init__(message)
        self.field = field
        self._reason = reason

    @property
    def message(self) -> Message:
        """The message with its option references, for an interface to render or a caller to extend."""
        return Message(self.args[0])

    @property
    def reason(self) -> Message:
        """The message to show beside the form field `field`, which need not repeat the field's name."""
        return Message(self._reason or self.args[0])
