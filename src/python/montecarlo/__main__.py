"""`python -m montecarlo` is the command too."""

from _montecarlo_command import main

main()
