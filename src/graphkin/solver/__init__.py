"""Compiled solvers. They know only arrays; importing this package loads none of them."""
