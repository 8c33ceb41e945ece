"""What two or more subjects need. Private, but for what a subject exports again."""
