"""Reading and writing users' tables, sheets and variants, and finding their games."""
