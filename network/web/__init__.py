"""The only code that opens a socket: fetching, robots.txt, politeness and the guard."""
