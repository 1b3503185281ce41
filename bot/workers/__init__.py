"""Work that must not run on the event loop: threads for numpy, processes for the rest."""
