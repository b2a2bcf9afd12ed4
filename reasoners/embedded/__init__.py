"""The reasoner that needs no model: rules, retrieval scores and shipped texts."""
