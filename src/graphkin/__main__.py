"""`python -m graphkin`."""

from graphkin.cli import main

main()
