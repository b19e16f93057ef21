"""A turn, from `intake` through its five steps: `route`, `gate`, `ground`, `loop`, `account`."""
