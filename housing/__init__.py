"""Pure housing rules and calculators. Internal."""
