"""From the text of a formula to terms that have learnt their knots and levels."""
