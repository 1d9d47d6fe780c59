"""Changes to a scenario. Each takes one and returns another, with every reference kept true."""
