"""Analyses of rules and of logs, with their charts and reports."""
