"""The 국가법령정보 API (법제처), used when `JIPSABU_LAW_API_KEY` is set."""
