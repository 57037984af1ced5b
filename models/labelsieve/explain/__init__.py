"""Why a row is doubtful, and which columns deserve a word."""
