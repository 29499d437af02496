"""Shows results as charts, HTML pages and progress bars, and checks claims."""
