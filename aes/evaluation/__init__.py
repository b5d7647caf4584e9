"""How well a grader agrees with people, and what each group of features adds."""
