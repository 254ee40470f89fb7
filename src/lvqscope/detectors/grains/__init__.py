"""Rules for pollen grains."""
