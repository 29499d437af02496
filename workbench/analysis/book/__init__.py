"""The players' book: a designer's Markdown, with its numbers, tables and examples filled in from the rules."""
