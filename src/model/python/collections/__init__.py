"""Containers."""

from .counter import Counter as Counter
from .dicts import OrderedDict as OrderedDict
from .dicts import defaultdict as defaultdict
from .queue import deque as deque
