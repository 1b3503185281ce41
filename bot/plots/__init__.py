"""From a declarative chart to image bytes. `chart` and `theme` are light; the rest draws."""
