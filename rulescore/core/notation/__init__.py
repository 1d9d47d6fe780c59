"""Steps, events and fields as people type them, in both directions."""
