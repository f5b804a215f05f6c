"""The parts of scripts/dev/benchmark.py."""
