"""How far an estimate may be off, learned from out-of-fold errors."""
