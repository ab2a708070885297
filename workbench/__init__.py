"""What people do with rules and games: check them, test them, study them and play them."""
