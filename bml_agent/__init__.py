"""What joins the planner and the realizer."""
