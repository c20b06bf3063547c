"""From tag text to commands, results and the wording of replies. Knows nothing of HTTP."""
