// A mind and a guest that rely on nothing but docs/protocol.md.
// node --experimental-websocket client.mjs ADDRESS, with the token in IVIHUMANS_TOKEN.

class Connection {
  constructor(hello) {
    this.inbox = [];
    this.lastId = 0;
    this.socket = new WebSocket(process.argv[2]);
    this.socket.binaryType = "arraybuffer";
    const token = process.env.IVIHUMANS_TOKEN;
    this.socket.onopen = () => this.send({ type: "hello", protocol: 1, token, ...hello });
    this.socket.onclose = ({ code, reason }) => this.arrive({ type: "closed", code, reason });
    this.socket.onmessage = ({ data }) =>
      this.arrive(typeof data === "string" ? JSON.parse(data) : decode(new DataView(data)));
  }

  arrive(message) {
    this.inbox.push(message);
    this.wake?.();
  }

  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  // Skips all that comes before it.
  async next(type, suits = () => true) {
    for (;;) {
      while (!this.inbox.length) await new Promise((resolve) => (this.wake = resolve));
      const message = this.inbox.shift();
      if (message.type === type && suits(message)) return message;
      if (message.type === "closed") throw new Error(`${message.code}: ${message.reason}`);
    }
  }

  async ask(request) {
    const id = ++this.lastId;
    this.send({ ...request, id });
    const result = await this.next("result", (each) => each.id === id);
    if (result.outcome !== "done") throw new Error(result.reason);
  }
}

function decode(view) {
  const whole = (at) => view.getUint32(at, true);
  const floats = (at, length) => Array.from({ length }, (_, i) => view.getFloat32(at + 4 * i, true));
  const rows = (from, size, read) =>
    Array.from({ length: (view.byteLength - from) / size }, (_, i) => read(from + size * i));
  switch (view.getUint8(0)) {
    case 3:
      return { type: "agents", at: new Map(rows(16, 40, (at) => [whole(at), floats(at + 8, 3)])) };
    case 4:
      return { type: "places", at: new Map(rows(4, 56, (at) => [whole(at), floats(at + 8, 12)])) };
    case 5: {
      const vertices = Array.from({ length: whole(8) }, (_, i) => floats(16 + 12 * i, 3));
      return { type: "shape", number: whole(4), vertices };
    }
    default:
      return { type: "unknown" };
  }
}

const report = {};
report["wrong token"] = (await new Connection({ token: "a guess" }).next("closed")).code;

const mind = new Connection({ name: "node mind" });
await mind.next("welcome");
await mind.ask({ type: "take", agent: "Ana", every: 4 });
for (let goal; ; ) {
  const now = await mind.next("percepts");
  if (goal && !now.busy && Math.hypot(...now.velocity) < 0.01) {
    mind.send({ type: "say", text: `Voilà: ${goal.name} 📦` });
    report["walked to"] = goal.name;
    break;
  }
  if (!goal && (goal = now.perceived.find((each) => each.properties.loudness > 50))) {
    mind.send({ type: "look", at: goal.name });
    mind.send({ type: "walk", to: goal.name, speed: 2 });
  }
  mind.send({ type: "done", step: now.step });
}
await mind.ask({ type: "release" });

const guest = new Connection({ name: "node guest", role: "guest" });
const world = await guest.next("world");
const piece = world.pieces.findIndex((each) => world.objects[each.object].name === "Crate");
const { matrix, shape } = world.pieces[piece];
const { vertices } = await guest.next("shape", (each) => each.number === shape);
const along = (axis) =>
  vertices.map((v) => [...v, 1].reduce((sum, x, i) => sum + x * matrix[4 * axis + i], 0));
report["corners of the crate"] = [Math.min, Math.max].map((end) =>
  [0, 1, 2].map((axis) => end(...along(axis))),
);
await guest.next("ready");
await guest.ask({ type: "take" });
await guest.ask({ type: "grab", object: "Crate" });
guest.send({ type: "move", object: "Crate", position: [3.5, -2, 0.5] });
const moved = (await guest.next("places", (each) => each.at.has(piece))).at.get(piece);
report["crate after the move"] = [moved[3], moved[7], moved[11]];
const ana = world.agents.findIndex((each) => each.name === "Ana");
report["Ana as a guest saw her"] = (await guest.next("agents")).at.get(ana);
process.stdout.write(JSON.stringify(report), () => process.exit(0));
