"""What every layer needs: errors, languages, limits and the display of tables."""
