"""Cases as points: their encoding, how similar they are, and which are nearest."""
