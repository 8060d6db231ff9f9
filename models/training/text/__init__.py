"""From the packages' files to running text that is fit to count."""
