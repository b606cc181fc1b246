"""The same bars under another name."""

from . import tqdm as tqdm
from . import trange as trange
