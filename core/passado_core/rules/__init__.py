"""The rulebook, a module to a subject. Any procedure here may stop at a roll or a question, and is
picked up again from the state alone."""
