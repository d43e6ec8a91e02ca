"""Face messages: pictures, tracked parameters, lips and expressions."""
