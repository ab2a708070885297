"""How big rules may be. Each limit is far above real use, so that strangers' files are safe."""

FILE_BYTES = 5_000_000
# All the files of one game together.
GAME_BYTES = 5_000_000
# Their words, numbers and signs, which take longer to read than their size says. Ordinary
# components reach GAME_BYTES first.
TOKENS = 1_500_000
# Of those, how many are read again in a file to find its broken lines, and to find repairs.
REREAD_TOKENS = 100_000
REPAIR_TOKENS = 60_000
FILES = 200
# A zip of a folder, packed or unpacked, and the files in it. They may be pictures.
ZIP_BYTES = 100_000_000
ZIP_FILES = 5_000
LINES = 200_000
# A line counts together with those that continue it.
LINE_CHARACTERS = 20_000
BLOCK_CHARACTERS = 200_000
NESTING = 50
COPIES = 1_000
PIECES = 100_000
PLAYERS = 9
PLACES = 1_000
NUMBER = 1_000_000_000
# Values built on values.
VALUE_CHAIN = 16
# The parts of one value, counting those of the values that it uses.
VALUE_PARTS = 5_000
# The diagnostics of one run.
MISTAKES = 500
# Rules set off by rules, one inside another.
CASCADE = 40
# The work of checking, in words, numbers and operators; `budget` says what else counts.
CHECKING = 1_000_000
# Of checking again, to see whether the edits that messages offer would help.
TRYING_ADVICE = 150_000
# Fields, modifiers and what-ifs, one inside another.
FORMULA_CHAIN = 100
# A sum on its way to a track or a comparison.
SUM = 10**18
ITEMS = 1_000_000
# The legal moves of one decision.
MOVES = 1_000_000
# Of those, the ones that a table lists. The others can be typed.
LISTED_MOVES = 10_000
# Of the previews that a table shows at one time.
PREVIEW_WORK = 5_000_000
# Of all the moves that a bot at a table tries for one decision, each past its LIGHT_MOVE.
BOT_WORK = 5_000_000
LIGHT_MOVE = 100_000
# Between two decisions. docs/language.md says what counts.
WORK = 10_000_000
# Of all the moves that a scenario line makes by itself, and of those that `check` tries.
# A game of a play-test has the former, and a LIGHT_MOVE more for each decision.
PLAYOUT_WORK = 20_000_000
SMOKE_TEST_WORK = 3_000_000
