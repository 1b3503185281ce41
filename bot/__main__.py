"""`python -m bot` is `logitbot`."""

from bot.cli import main

raise SystemExit(main())
