"""Limits on input, far above real use. `docs/promises.md` states them."""

FILE_BYTES = 64 * 2**20
JSON_BYTES = 256 * 2**20
SOURCE_BYTES = 512 * 2**20
UPLOAD_BYTES = 16 * 2**30
UPLOAD_FILES = 200
ENTRIES = 1_000_000
FILES = 200_000
JSON_DEPTH = 100
FOLDERS_SEARCHED = 20_000
