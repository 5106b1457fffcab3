"""What is known of particular languages: a file for each, named by its code."""
