"""Tennis, after section 6 of Capin and others: a ball, two players and a referee."""
