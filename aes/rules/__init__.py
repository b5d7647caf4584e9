"""A grader as if-then rules, and how it stands to a rubric."""
