"""`statkit publish`: the course as a static site, with a slide deck for each lesson."""
