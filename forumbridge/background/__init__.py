"""The service as a process that nobody watches: finding it, starting it, stopping it, its log."""
