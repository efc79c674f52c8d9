"""Figures with sliders, which the browser redraws with no help from Python."""
