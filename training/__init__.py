"""Training the weights that wsddb ships. None of this is installed with the package."""
