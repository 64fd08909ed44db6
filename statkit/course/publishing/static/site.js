// Search fetches its excerpts, which a browser forbids to a page that is opened from disk.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";

// Sphinx picks a Swedish plural by true or false where it needs 1 or 0, and search ends in an error.
const pluralForm = Documentation.PLURAL_EXPR;
Documentation.PLURAL_EXPR = (count) => Number(pluralForm(count));
