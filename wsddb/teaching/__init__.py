"""What people tell wsddb about their corpus: corrections, rules, senses, and words to learn."""
