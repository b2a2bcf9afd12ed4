"""The house check: 의심 포인트, payouts and next steps."""
