"""What the lessons use beside the library: explorers and checked exercises."""
