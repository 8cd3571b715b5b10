"""The layouts that several formats share, and the means to plan changes to them."""
