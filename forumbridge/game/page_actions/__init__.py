"""What the GM does from the admin page. Each function is one transaction.

Each takes the ``Game`` and, if it changes anything, who did it. It raises ``GameError``, whose
``causes`` each name the argument at fault. Inside ``storage.database.dry_run`` it shows its
consequences and keeps none.
"""
