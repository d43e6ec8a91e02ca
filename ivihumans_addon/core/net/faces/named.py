"""The predefined expressions."""

LONGEST_EXPRESSION = 3600.0  # seconds
# In their order on the wire.
EXPRESSION_NAMES = (
    *("NEUTRAL", "SMILE", "LAUGH", "WINK", "SAD", "ANGRY"),
    *("SURPRISED", "AFRAID", "DISGUSTED", "PUZZLED"),
)
