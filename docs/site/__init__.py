"""The manual as a web site: `make docs`, or `python -m docs.site FOLDER`."""
