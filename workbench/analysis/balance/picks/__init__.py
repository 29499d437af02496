"""Values everything that a sheet can pick from a table, alone and in pairs."""
