"""A rulebook's file: the presets, and reading its TOML into the value that ``rules`` plays by."""
