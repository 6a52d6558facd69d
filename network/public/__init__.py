"""The Archive and the Atlas. Their tables and results hold nothing that is private."""
