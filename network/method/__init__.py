"""What the product computes, as values in and values out: no Django, sockets or clock."""
