"""Photos, voice notes and documents that come with a message."""
