"""The exchange with Discord: gate, acknowledge, order, deliver."""
