import io
import struct
import zlib

import numpy as np
import pytest
from captures import frames, idle, received, sent, size_and_error, walking
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.face import EXPRESSIONS
from ivihumans.ivihumans_addon.core.motion.face_names import SHAPES
from ivihumans.ivihumans_addon.core.motion.live.inference import Effector, Effectors, effectors_of
from ivihumans.ivihumans_addon.core.motion.live.reference import joint_positions, relaxed
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, LIMITS
from ivihumans.ivihumans_addon.core.net.faces import codecs as faces
from ivihumans.ivihumans_addon.core.net.postures import codecs
from ivihumans.ivihumans_addon.core.net.postures.codecs import Codec, State, decode_posture
from ivihumans.ivihumans_addon.core.net.postures.reckoning import Sender
from ivihumans.ivihumans_addon.core.net.unpacking import Malformed
from PIL import Image
from scipy.fft import dctn


@pytest.mark.parametrize(
    ("codec", "size", "within"),
    [
        (Codec.TRANSFORMS, 411, 0.003),
        (Codec.FLOATS, 315, 1e-6),
        (Codec.SHORTS, 165, 1e-4),
        (Codec.BYTES, 90, 0.01),
        (Codec.EFFECTORS, 87, 0.08),
    ],
)
def test_each_kind_has_its_size_and_carries_a_walk(codec, size, within):
    total, error = size_and_error(Sender(codec, 0), walking(4).rows(slice(36)))
    assert total == 36 * size and error < within


@pytest.mark.slow
def test_dead_reckoning_saves_three_fifths_of_a_walk_within_two_centimetres():
    total, error = size_and_error(Sender(), walking(4))
    assert total < 0.4 * 165 * 96 and error < 0.02


@pytest.mark.slow
def test_dead_reckoning_saves_as_much_of_a_captured_idle(test_data):
    total, error = size_and_error(Sender(), idle(test_data).poses.rows(slice(240)))
    assert total < 0.4 * 165 * 240 and error < 0.02


def test_a_turn_of_the_head_alone_is_not_reckoned_away():
    poses = relaxed(20)
    poses.angles[INDEX["head"], 10:, 2] = 0.65
    assert sent(Sender(), poses)[10]


def test_rates_are_not_followed_for_ever():
    channels = codecs.channels_of(relaxed(), False)
    rates = np.eye(len(channels))[0]
    posture = decode_posture(codecs.encode_angles(channels, rates=rates))
    assert posture.pose(0.25).shift[0, 0] == pytest.approx(0.25, abs=0.01)
    assert posture.pose(60).shift[0, 0] == pytest.approx(0.5, abs=0.02)


def test_a_state_is_sent_only_when_it_changes_and_walks_on_by_itself():
    poses = walking(4, bend=0)
    messages = sent(Sender(Codec.STATE), poses)
    assert sum(map(bool, messages)) <= 4
    shown = received(messages)
    assert np.abs(shown.shift - poses.shift)[4:, :2].max() < 0.2
    feet = joint_positions(shown)[:, [INDEX["left_foot"], INDEX["right_foot"]], 1]
    assert np.ptp(feet[:, 0] - feet[:, 1]) > 1.0
    seated = decode_posture(codecs.encode_state(State(seated=True))).pose()
    assert 0.45 < joint_positions(seated)[0, 0, 2] < 0.65


def test_an_inferred_body_meets_its_head_and_hands_and_crouches_on_the_ground():
    still = rotations.IDENTITY[None]
    for eyes, left, right in [
        ((0, -0.07, 1.62), (0.3, -0.35, 1.3), (-0.3, -0.1, 1.85)),
        ((1, -0.3, 1.1), (1.25, -0.45, 0.75), (0.8, -0.5, 0.9)),
    ]:
        given = Effectors(*(Effector(np.array([each]), still) for each in (eyes, left, right)))
        pose = decode_posture(codecs.encode_effectors(given)).pose()
        for met, wanted in zip(effectors_of(pose), given, strict=True):
            assert np.linalg.norm(met.position - wanted.position) < 0.02
        joints = joint_positions(pose)[0]
        assert joints[INDEX["left_foot"], 2] == pytest.approx(0.085, abs=0.02)
        assert joints[INDEX["left_lower_leg"], 1] <= joints[INDEX["left_foot"], 1] + 0.01


def test_a_message_built_from_the_manual_alone():
    head = struct.pack("<7f", 0, -0.07, 1.6, 1, 0, 0, 0)
    hand = struct.pack("<7f", -0.25, -0.4, 1.35, 0.707, -0.707, 0, 0)
    pose = decode_posture(bytes([4, 2, 255]) + head + hand).pose()
    assert np.allclose(
        joint_positions(pose)[0, INDEX["right_hand"]], (-0.25, -0.4, 1.35), atol=0.01
    )
    smile = faces.decode_face(struct.pack("<BBBf", 3, 1, 255, 2))
    assert smile.weights[SHAPES.index("mouthSmileLeft")] == 0.8 and smile.seconds == 2


def test_the_lists_on_the_wire_agree_with_the_rest():
    assert set(faces.EXPRESSION_NAMES) == EXPRESSIONS.keys()


def gradient():
    x, y = np.meshgrid(np.arange(128), np.arange(128))
    return np.stack([2 * x, 255 - 2 * y, 128 + 90 * np.sin(x / 5 + y / 9)], -1).astype(np.uint8)


def test_a_picture_comes_back_the_right_way_up_at_a_tenth_of_its_size():
    data = faces.encode_picture(gradient())
    assert len(data) < gradient().size / 10
    assert np.abs(faces.decode_face(data).pixels - gradient().astype(int)).mean() < 2


def cosine_picture(picture):
    """Codec 0, from the protocol's words and SciPy's transform."""
    red, green, blue = np.moveaxis(picture.astype(float), -1, 0)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    planes = np.stack([luma - 128, (blue - luma) / 1.772, (red - luma) / 1.402], -1)
    blocks = planes.reshape(16, 8, 16, 8, 3).transpose(4, 1, 3, 0, 2)
    steps = 8 + 2 * np.add.outer(np.arange(8), np.arange(8))[:, :, None, None]
    rounded = np.round(dctn(blocks, axes=(1, 2), norm="ortho") / steps).astype(np.int8)
    return b"\0" + zlib.compress(rounded.tobytes())


def jpeg(picture):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", progressive=True)
    return b"\4" + file.getvalue()


def test_a_picture_in_a_take_of_format_1_is_read():
    pixels = faces.decode_face(cosine_picture(gradient())).pixels
    assert np.abs(pixels - gradient().astype(int)).mean() < 2


def test_a_grey_jpeg_is_read_as_colour():
    grey = gradient()[..., :1]
    assert np.abs(faces.decode_face(jpeg(grey[..., 0])).pixels - grey.astype(int)).max() < 4


def good_postures():
    poses = walking(4).rows(slice(8))
    senders = [Sender(codec, fingers=fingers) for codec in Codec for fingers in (False, True)]
    return [data for sender in senders for data in sent(sender, poses) if data]


def good_faces():
    return [
        faces.encode_picture(gradient()),
        cosine_picture(gradient()),
        faces.encode_parameters(faces.Parameters(np.linspace(0, 1, 52), np.ones(3), np.ones(2))),
        faces.encode_lips({"jawOpen": 0.5}),
        faces.encode_expression(faces.Expression("SAD", 0.5, 3)),
    ]


def mutants(seeds, count):
    random = np.random.default_rng(10)
    odd = [struct.pack("<f", each) for each in (np.nan, np.inf, -np.inf, 3e38, -1e4, 0, 1e-45)]
    for _ in range(count):
        data = bytearray(seeds[random.integers(len(seeds))])
        at = int(random.integers(len(data)))
        match random.integers(6):
            case 0:
                del data[at:]
            case 1:
                data += random.bytes(random.integers(1, 9))
            case 2:
                data[at] ^= 1 << random.integers(8)
            case 3:
                at = 3 + at // 4 * 4
                data[at : at + 4] = odd[random.integers(len(odd))]
            case 4:
                data[3:] = random.bytes(len(data) - 3)
            case 5:
                data[3:] = bytes(len(data) - 3)
        yield bytes(data)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_mutated_posture_is_malformed_or_gives_a_body_within_its_limits():
    outcomes = set()
    for data in mutants(good_postures(), 800):
        try:
            pose = decode_posture(data).pose(0.3)
        except Malformed:
            outcomes.add("refused")
        else:
            outcomes.add("taken")
            assert np.abs(pose.shift).max() < 2e4
            assert (
                np.abs(pose.angles[:, 0] - LIMITS.mean(2)) <= np.ptp(LIMITS, 2) / 2 + 1e-6
            ).all()
    assert outcomes == {"refused", "taken"}


@pytest.mark.filterwarnings("error")
def test_a_mutated_face_is_malformed_or_gives_weights_or_pixels():
    outcomes = set()
    for data in mutants(good_faces(), 1500):
        try:
            face = faces.decode_face(data)
        except Malformed:
            outcomes.add("refused")
        else:
            outcomes.add("taken")
            if isinstance(face, faces.Picture):
                assert face.pixels.shape == (128, 128, 3)
            else:
                assert ((face.weights >= 0) & (face.weights <= 1)).all()
    assert outcomes == {"refused", "taken"}


def test_each_fault_is_named():
    floats = sent(Sender(Codec.FLOATS), frames(walking(4))[0])[0]
    for decode, data, words in [
        (decode_posture, b"", "too soon"),
        (decode_posture, b"\x09\0\0", "codec is 9"),
        (decode_posture, floats + b"\0", "1 bytes too many"),
        (decode_posture, floats[:-4] + struct.pack("<f", np.nan), "angles must be finite"),
        (decode_posture, floats + bytes(4096), "may have 4,096"),
        (decode_posture, bytes([4, 0, 255]) + bytes(28), "length of 1"),
        (faces.decode_face, b"\0" + zlib.compress(bytes(30_000_000)), "inflate to just"),
        (faces.decode_face, jpeg(gradient()[:64]), "128 by 128"),
        (faces.decode_face, jpeg(gradient())[:900], "no whole JPEG"),
        (faces.decode_face, bytes(70_000), "may have 61,440"),
        (faces.decode_face, struct.pack("<BBBf", 3, 1, 255, np.inf), "seconds must be finite"),
    ]:
        with pytest.raises(Malformed, match=words):
            decode(data)
    with pytest.raises(Malformed, match="finite"):
        codecs.encode_angles(np.full(78, np.nan))
