"""Clients of the law, news, price and rate services, and the webhook. Internal."""
