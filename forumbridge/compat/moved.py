"""Where the modules and names of earlier releases are now."""

# A module's path in a release, and its path today. If a package has taken the old path, the row
# names the module that has the old contents.
MODULES: dict[str, str] = {}

# "module:name" or "module:Class.attribute", and what stands for it today. Both sides give the
# module's path of today, so a row changes when its module moves.
NAMES: dict[str, str] = {}

# For the modules under a package, a parameter's name today and its name in a release. The old
# keyword works through an old path, so rename a parameter only in a module that has moved.
PARAMETERS: dict[str, dict[str, str]] = {}
