"""The rules' constants and vocabulary, and the events and statistics that every world yields."""
