"""Terminal input, output, capabilities and flow control. Only this package uses Textual's private API."""
