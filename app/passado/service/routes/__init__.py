"""The routes, by subject. `app` serves every handler that these modules define."""
