"""Stories, and planning where to stand while telling them, after Chan and Hoshino."""
