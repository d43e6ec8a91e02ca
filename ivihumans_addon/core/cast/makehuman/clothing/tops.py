"""Cut a top to its style, hang it on the body, and lay it over or tuck it into the bottom."""

import numpy as np

from ....arrays import Array
from ....geometry import unit
from ....motion.signals import ease
from ...generated.surface import bell, blend
from ...look import maturity
from ...model import Piece
from . import polygons
from .bottoms import Waist, lowest
from .catalogue import Stock
from .figure import Figure, on_arm, on_left
from .finishing import off_the_arm, ripples, with_folds
from .garments import Garment, Worn
from .girth import Girth
from .panels import Slot
from .styles import TopStyle

KNITTED = (Stock.PLAIN_TEE, Stock.WOMANS_TEE, Stock.LONG_TEE)  # smooth, with no detail to lose


def on_trunk(piece: Piece) -> Array:
    return ease(on_arm(piece.weights), 0.35, 0.05)


def neckline(figure: Figure, points: Array, depth: float, vee: bool) -> Array:
    """About how many metres points are outside an opening cut so far below the throat."""
    neck = figure.joint("neck")
    wide, deep = 0.07 + 0.25 * depth * (not vee), 0.075 + depth
    x, down = np.abs(points[:, 0]) / wide, np.maximum(neck[2] + 0.02 - points[:, 2], 0) / deep
    power = 1.15 if vee else 2.2
    front = ease(points[:, 1] - neck[1], 0.02, -0.03)
    return 0.07 * ((x**power + down**power) ** (1 / power) - front)


def shaped_top(figure: Figure, garment: Garment, style: TopStyle, waist: Waist) -> Worn:
    """With its sleeves, neckline and length, which is enough to overlap the waistband."""
    sleeve = style.sleeve if style.sleeve < 0.9 else 1.0 if style.stock in KNITTED else 9
    mans = style.stock in (Stock.BLAZER, Stock.FIELD_JACKET, Stock.LONG_TEE)
    worn = garment.on(figure, 0.55 * mans * max(figure.look.bust, 1 - maturity(figure.look.age)))
    if style.stock is not None:
        worn = worn.cut(
            figure,
            lambda points, weights: np.where(
                on_arm(weights) > 0.5, 0.5 * (sleeve - figure.down_arm(points)), 1
            ),
        )
    if style.scoop:
        worn = worn.cut(figure, lambda points, _: neckline(figure, points, style.scoop, style.vee))
    piece = worn.piece
    short = lowest(figure, piece, waist.above(piece.points)).max() + 0.04
    if short > 0:
        points = piece.points.copy()
        points[:, 2] -= short * on_trunk(piece) * ease(waist.above(points), 0.25, short - 0.04)
        worn = worn.at(points)

    def above_the_hem(points: Array, weights: Array) -> Array:
        hem = np.minimum(figure.hip + style.hem, waist.level - 0.04 - 0.13 * abs(waist.tilt))
        if style.tails:
            hem = lowest(figure, worn.piece, worn.piece.points[:, 2]).max() + 0.012
        kept = waist.above(points) + 0.012 if style.tucked else points[:, 2] - hem
        return np.where(on_arm(weights) > 0.5, 1, kept)

    return worn.cut(figure, above_the_hem)


def hung_top(figure: Figure, piece: Piece, style: TopStyle, under: list[Piece]) -> Piece:
    """Bridging the bust and the small of the back, and clear of what is under it."""
    low = figure.hip - 0.16 - style.tails
    girth = Girth.around([figure.trunk, *under], figure.axis, low, figure.level(0.92))
    piece = _draped(figure, piece, style, girth.hung(style.slope, 0.25).eased(style.ease))
    if under and not style.tails:
        piece = piece.at(_gripping(piece, style, girth))
    points, arm = _softened(figure, piece, style), on_arm(piece.weights) > 0.5
    neck = (figure.share(points) > 0.85) & (np.abs(points[:, 0]) < 0.12)
    down = figure.down_arm(points)
    cuffs = arm & (down > down[arm].max(initial=0) - 0.15)
    piece = piece.at(figure.cleared(points, neck | cuffs, 0.004))
    if style.bulk:
        piece = piece.at(piece.points + style.bulk * polygons.normals(piece))
    if style.tails:
        close = girth.hung(style.slope, 0.25, 0.25).eased(style.ease)
        piece = _with_tails(figure, piece, close, figure.hip - style.tails)
    return figure.hung(with_folds(figure, piece, 0.0035 if style.stock is Stock.BLAZER else 0.0065))


def _draped(figure: Figure, piece: Piece, style: TopStyle, girth: Girth) -> Piece:
    height = figure.share(piece.points)
    share = on_trunk(piece) * ease(height, 0.9, 0.7)
    if style.stock in KNITTED:
        piece = polygons.smoothed(piece, 0.6 * share, 2 if figure.look.light else 6)
    points = girth.draped(piece.points, share, 0.02 if style.stock is Stock.FIELD_JACKET else 0.007)
    across, outwards = np.abs(points[:, 0]), figure.outwards(points)
    if style.stock in (*KNITTED, Stock.BLOUSE):  # these are moulded to the bust
        off_the_placket = ease(across, 0.01, 0.04).clip(0.6)
        points = girth.snapped(points, 0.85 * share * off_the_placket * ease(height, 0.3, 0.45))
    # Beside the armpits the girth leaves out flesh that goes with the arms.
    drawn_in = np.minimum(np.sum((points - piece.points) * outwards, 1), 0)
    drawn_in *= ease(height, 0.52, 0.68) * ease(across, 0.05, 0.11)
    lacking = np.maximum(-girth.clearance(points) - 0.004, 0) * share
    return piece.at(points + outwards * np.maximum(lacking, -drawn_in)[:, None])


def _gripping(piece: Piece, style: TopStyle, hips: Girth) -> Array:
    """Its points, with a hem that falls in to the hips, or a welt that grips them."""
    above = piece.points[:, 2] - piece.points[on_arm(piece.weights) < 0.1, 2].min()
    if style.ribbed:
        grip = 0.85 * ease(above, 0.085, 0.045) - 0.3 * np.exp(-(((above - 0.11) / 0.03) ** 2))
    else:
        grip = 0.55 * ease(above, 0.2, 0)
    return hips.hung(0.6).snapped(piece.points, grip * on_trunk(piece), 0.007)


def _softened(figure: Figure, piece: Piece, style: TopStyle) -> Array:
    """Its points, with shoulders that stay round when the arms hang, and cuffs that do not gape."""
    points, shoulder = piece.points, figure.joint("left_upper_arm")
    pad = bell(on_left(points) - shoulder, (0.025, 0, 0.05), (0.085, 0.09, 0.07))
    inwards = unit(shoulder - on_left(points))
    inwards[:, 0] *= np.sign(points[:, 0])
    jacket = style.stock in (Stock.BLAZER, Stock.FIELD_JACKET)
    cuffs = jacket * ease(on_arm(piece.weights), 0.5, 0.9) * ease(figure.down_arm(points), 0.4, 1)
    sleeved = style.stock is not None
    return (
        points
        + sleeved * 0.009 * pad[:, None] * inwards
        - 0.008 * cuffs[:, None] * off_the_arm(figure, points)
    )


def bridged(figure: Figure, piece: Piece) -> Piece:
    """A dress or a suit that hangs from the bust, and clears the neck."""
    girth = Girth.around([figure.trunk], figure.axis, figure.hip, figure.level(0.92)).hung(0.2, 0.3)
    share = figure.share(piece.points)
    chest = on_trunk(piece) * ease(share, 0.9, 0.7) * ease(share, 0.2, 0.45)
    points = girth.eased(0.005).draped(piece.points, chest)
    return piece.at(figure.cleared(points, (share > 0.85) & (np.abs(points[:, 0]) < 0.12), 0.004))


def _with_tails(figure: Figure, piece: Piece, girth: Girth, hem: float) -> Piece:
    """A jacket carried on down as a coat."""
    leaving = polygons.border(piece)
    ends = piece.corners[[leaving, polygons.mesh_of(piece).following[leaving]]]
    cut_at = piece.points[on_arm(piece.weights) < 0.1, 2].min()
    leaving = leaving[(piece.points[ends, 2] < cut_at + 0.008).all(0)]
    roots = polygons.ends_of(piece, leaving)
    fall = np.linspace(0, 1, 4 if figure.look.light else 10)[1:, None]
    z = blend(piece.points[roots, 2:], np.array([hem]), fall)[..., 0]
    around, radius = girth.polar(piece.points[roots])
    straight = np.maximum(radius - girth.radius(around + 0 * z, z), 0)
    ahead = ease(np.cos(around), 0, 0.8)  # where it would stand off the lap
    straight = straight * (1 - 0.7 * ahead * fall)
    rows = girth.place(around + 0 * z, z, straight + 0.02 * fall * (1 - np.cos(around)) / 2)
    weights = piece.weights[roots] + np.zeros((len(rows), 1, 1), np.float32)
    return polygons.extruded(piece, leaving, rows, weights, np.array(Slot.PLAIN))


def tucked_in(figure: Figure, piece: Piece, girth: Girth, waist: Waist) -> Piece:
    """Gathered into the waistband, over which it blouses a little."""
    above, trunk = waist.above(piece.points), on_trunk(piece)
    points = girth.snapped(piece.points, trunk * np.clip(1 - above / 0.16, 0, 1) ** 2.5, -0.003)
    if not figure.look.light:
        gathers = ripples(figure, "tucks", points * (24, 24, 3)) + 0.6
        gathers *= trunk * ease(above, 0, 0.02) * ease(above, 0.13, 0.02)
        points += 0.0028 * gathers[:, None] * figure.outwards(points)
    return piece.at(points)


def sunk_under(figure: Figure, bottom: Piece, top: Piece) -> Piece:
    """A bottom drawn in where a top hides it, so that it cannot come through."""
    hem = lowest(figure, top, top.points[:, 2]).max()
    points = bottom.points.copy()
    bone = np.column_stack([np.clip(points[:, 0], -0.07, 0.07), 0 * points[:, 1], points[:, 2]])
    return bottom.at(blend(points, bone, 0.25 * ease(points[:, 2], hem, hem + 0.06)))
