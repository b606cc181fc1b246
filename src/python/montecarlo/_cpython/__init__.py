"""The `python` tier: plays a model's trials under CPython, on copies of it in worker processes.

The engine still deals out the trials and tallies them. It asks `player` for a batch, `pool` sends
that to a process, and there `worker` plays it.
"""
