"""`tether eval`: a tenant's conversations, run as tests."""
