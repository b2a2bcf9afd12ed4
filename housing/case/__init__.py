"""The case: what a person has said, or a paper shows, about their homes and themselves."""
