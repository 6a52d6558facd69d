#!/usr/bin/env python
"""The same entry point as the installed `issuecrawler` command."""

from issuecrawler.cli import main

if __name__ == "__main__":
    main()
