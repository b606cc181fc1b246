"""Writes a live function, and all that it reaches, as one file of Python that the engine compiles.

Functions keep their own text. Values and classes are written as they are at the call. Whatever
cannot be written exactly raises `Uncarried`, and the model then runs under CPython.
"""
