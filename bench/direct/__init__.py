"""The demo without a model, on messages as shoppers write them."""
