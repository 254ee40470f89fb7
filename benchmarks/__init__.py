"""Speed and quality. Run a module with `uv run --group benchmarks python -m benchmarks.NAME`."""
