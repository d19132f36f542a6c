"""The parts of `benchmarks/viewer.py`. None of them uses the planner's shape analysis."""
