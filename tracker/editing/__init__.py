"""What the user says of a record, as functions from one record to another."""
