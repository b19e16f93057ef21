"""WhatsApp, Messenger and Instagram."""
