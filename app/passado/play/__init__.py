"""`passado play`: a fight run from a keyboard, a line at a time."""
