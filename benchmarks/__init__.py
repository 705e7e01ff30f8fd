"""Accuracy and speed beside peers. Each module runs as `python -m benchmarks.NAME SHARED_FOLDER`."""
