"""The committee's judge. It ranks the members' candidates, and says how likely each is right."""
