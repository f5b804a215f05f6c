"""Draws the summary as a page. No statistic is computed here."""
