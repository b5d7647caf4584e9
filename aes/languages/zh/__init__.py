"""Chinese, simplified or traditional."""
