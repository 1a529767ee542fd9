"""What the user can do. Each action is a function of the `AppState`, and `registry.py` lists them.

An action that opens a dialog or runs a job is a coroutine function, which `dispatch.py` runs in a worker.
"""
