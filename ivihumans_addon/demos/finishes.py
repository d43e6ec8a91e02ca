"""The materials that the demo sets share."""

from .modelling import Finish

CHROME = Finish("Chrome", 0xE8ECF0, roughness=0.18, metallic=1.0)
STEEL = Finish("Brushed steel", 0xC4CAD0, roughness=0.38, metallic=1.0)
BRASS = Finish("Brass", 0xE8B850, roughness=0.3, metallic=1.0)
GLASS = Finish("Glass", 0xE4F4F8, roughness=0.05, alpha=0.25)
BLACK = Finish("Black enamel", 0x24252B, roughness=0.3)
WHITE = Finish("White enamel", 0xF6F3EA, roughness=0.25)
RED = Finish("Red vinyl", 0xCF1F2E, roughness=0.33)
TEAL = Finish("Teal enamel", 0x2FB5AC, roughness=0.3)
YELLOW = Finish("Mustard", 0xF5BE28)
CREAM = Finish("Cream paint", 0xF0DFBC, roughness=0.8)
WALNUT = Finish("Walnut", 0x7A4022, roughness=0.3)
COFFEE = Finish("Coffee", 0x38190C, roughness=0.1)
PASTRY = Finish("Pastry", 0xDE9E4E, roughness=0.8)
PINK = Finish("Strawberry", 0xF79BB4)
GREEN = Finish("Leaf", 0x4A9440, roughness=0.6)
LAMPLIGHT = Finish("Lamplight", 0xFFD898, glow=1.2)
NEON_RED = Finish("Red neon", 0xFF2438, glow=2.5)
NEON_BLUE = Finish("Blue neon", 0x20C8FF, glow=1.6)
NEON_AMBER = Finish("Amber neon", 0xFF9418, glow=1.2)
