"""Tooling behind the `statkit` command. The library never imports it."""
