"""State, story and views, folded from events alone: no rules and no dice."""
