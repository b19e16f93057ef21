"""The last step: word the answer, and commit it with its actions and its costs."""
