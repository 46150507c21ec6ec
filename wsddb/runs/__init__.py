"""Running a method over documents, and storing what it finds."""
