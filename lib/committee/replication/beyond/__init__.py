"""Questions that the theses leave open, asked on Maudes's folds."""
