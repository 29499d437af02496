"""The games that ship with the workbench. Each registers through an entry point, like anyone else's."""
