"""Models from libraries, as the stages and the references use them."""
