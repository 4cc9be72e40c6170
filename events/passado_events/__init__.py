"""Event types, records and the hash chain, the log file and the stores."""
