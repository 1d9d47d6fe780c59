"""What goes on paper or to the players: sheets, cards and links."""
