"""Questions about a scenario, each answered by running `simulate` on changed copies of it."""
