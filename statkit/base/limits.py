"""Sizes beyond which input is refused at once, all far above classroom use."""

MAX_FORMULA_LENGTH = 10_000
MAX_FORMULA_NESTING = 40
MAX_DESIGN_COLUMNS = 2_000
MAX_DEGREE = 50
MAX_KNOTS = 900  # of a smooth term that chooses its own smoothness
MAX_MODELS = 1_000  # in one comparison
# What read_table takes. A workbook is measured unpacked, and empty cells count too.
MAX_FILE_BYTES = 100_000_000
MAX_FILE_CELLS = 10_000_000
MAX_DOWNLOAD_SECONDS = 60
