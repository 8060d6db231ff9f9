"""From a cursor to a menu or ghost text."""
