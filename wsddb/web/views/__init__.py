"""One function for each page or form, in a file for each job."""
