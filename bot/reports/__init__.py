"""An exact fit in words: its table, its warnings and the sentence for a write-up."""
