"""The calculators as tools: arguments in, a worked and cited result out."""
