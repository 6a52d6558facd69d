"""The site: settings, addresses, the command line, accounts and jobs."""
