"""What is known of the world beyond the article: places, professions, public persons and their offices."""
