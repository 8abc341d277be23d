"""Benchmarks that drive the real product. docs/performance.md explains them."""
