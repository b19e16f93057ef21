"""Messengers and e-mail: what is common to them, and a module for each platform."""
