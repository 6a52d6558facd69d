"""Users, their four levels, and who may do what."""
