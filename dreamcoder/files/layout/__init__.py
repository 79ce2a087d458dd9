"""Step two: which column or heading is the report, the dreamer, the date."""
