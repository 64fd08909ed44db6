// Search fetches its excerpts, which a browser forbids to a page that is opened from disk.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
