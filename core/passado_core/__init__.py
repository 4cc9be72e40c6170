"""The rules, the questions they ask, orders, dice and odds. No clock, network or store."""
