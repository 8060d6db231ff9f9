"""The writer's own words: what was learned on request, and what is added, blocked or allowed."""
