"""Second opinions on people's work: double annotation, hidden gold and adjudication."""
