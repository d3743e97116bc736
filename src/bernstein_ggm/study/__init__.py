"""Simulation studies: their config, their plan and their five stages."""
