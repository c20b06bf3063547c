"""Who may use the admin page: its password, logins and protective headers."""
