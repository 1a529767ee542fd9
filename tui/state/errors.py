"""The exceptions that the screen reports as a message instead of a traceback."""

from perceptron.errors import InputError

REPORTED_ERRORS = (InputError, OSError, MemoryError)


def convert_to_input_error(error: Exception) -> InputError:
    """Return `error`, one of `REPORTED_ERRORS`, as an InputError with a message for the user."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError):
        return InputError(error.strerror or str(error))
    return InputError("out of memory")
