"""The work on one essay, its cache, and running it here, in workers or on Dask."""
