"""`python -m jipsabu`."""

from jipsabu.cli import main

main()
