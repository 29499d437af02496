"""Runs plain Python fights in other processes, on this machine's cores or on a Dask cluster."""
