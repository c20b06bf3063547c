"""The poller: collect, apply and deliver."""
