"""`tether analyze`: the domain words of a repository, found without running it."""
