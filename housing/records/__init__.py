"""The other papers of a check: the building ledger, the lists of tenants, and the papers of an auction."""
