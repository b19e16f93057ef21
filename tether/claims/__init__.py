"""The links, identifiers and sums of money in a text, and whether another text bears them out."""
