"""The `montecarlo` command, which pip installs.

It stands beside the package and loads only its extension, since importing the rest would take
longer than most commands do.
"""

import os
import signal
import sys
from importlib.machinery import PathFinder


def main() -> None:
    # The command catches signals itself, and until then Ctrl-C must end it as it ends the binary.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A standard stream that is closed must not be taken by a file that the command opens.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)

    package = os.path.join(os.path.dirname(os.path.dirname(__file__)), "montecarlo")
    spec = PathFinder.find_spec("montecarlo._native", [package])
    if spec is None or spec.loader is None or not (native := spec.loader.create_module(spec)):
        sys.exit("error: the package lacks its extension module; install it again")
    spec.loader.exec_module(native)
    sys.exit(native.command(["montecarlo", *sys.argv[1:]]))
