"""Who is who: the cast list, its proposal, and applying it."""
