"""`python -m dreamcoder`."""

from dreamcoder.cli.main import main

main()
