"""The pages of datasets, and of the networks that are cut from them."""
