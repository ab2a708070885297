"""What a `reads` may hold, besides its word's parameters in braces."""

# In the phrase of a list, where the noun goes: "open ...".
NOUN = "..."
# In that of a field that is a list: its items with "or", or with "then".
LIST_SLOTS = EITHER, IN_ORDER = "either", "in_order"
# An event's second phrase says whose doing it is: "{lantern} is hung | {owner} hangs {lantern}".
OR = " | "
OWNER = "owner"
