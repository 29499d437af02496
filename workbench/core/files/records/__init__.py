"""Reads a list that a designer keeps in CSV, a workbook or JSON, as far as a row of text for each record."""
