"""Who may change which model, and how a change is made: lock, load, change, commit."""
