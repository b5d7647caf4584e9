"""The marking app: a local website on which a teacher marks a class while a grader learns from her."""
