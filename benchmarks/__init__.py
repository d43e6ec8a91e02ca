"""Speed, memory and accuracy, measured beside a peer: `python -m benchmarks [topic ...]`."""
