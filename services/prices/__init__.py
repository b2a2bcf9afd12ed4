"""Where deals come from and where they are kept: the 실거래가 API, the local store, the analyst's table."""
