"""What a check can come to."""

MET, NOT_MET, NOT_CHECKED = "met", "NOT met", "not checked"
"""As the tables hold them, in any language."""
