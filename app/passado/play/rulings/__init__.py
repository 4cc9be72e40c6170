"""Reading the rulings that a GM types."""
