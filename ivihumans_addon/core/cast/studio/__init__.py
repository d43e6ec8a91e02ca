"""The studio's own characters: who plays whom, their measures, and the colours of copies."""
