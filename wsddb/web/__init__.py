"""`wsddb serve`: pages over the Python API. Nothing here has SQL or statistics of its own."""
