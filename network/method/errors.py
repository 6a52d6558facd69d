class InputError(ValueError):
    """Something that a user gave cannot be used. The message tells that user why."""
