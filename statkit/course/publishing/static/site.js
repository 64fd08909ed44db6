// Search fetches its excerpts, which a browser forbids to a page that is opened from disk.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";

// Sphinx's Swedish lacks the plural of "Search finished", and the search would end in an error.
const ngettext = Documentation.ngettext;
Documentation.ngettext = (...forms) => ngettext(...forms) ?? "";
