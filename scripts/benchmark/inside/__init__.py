"""The part of the benchmark that runs inside Quartel's own processes."""
