"""The Korean language: amounts, dates, places, sentences and particles. It knows nothing of housing."""
