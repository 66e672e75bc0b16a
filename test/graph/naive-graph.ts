// The engine's meaning with none of its machinery: no journal, no keys, no batches, and every effect runs every time.
export class NaiveGraph {
  round = 0;
  /** For each `id@round`: the node, whose `origin` spells out in full where its value came from. */
  visited = new Map();
  #nodes = new Map();

  /** `edits` are `{origin, path, value}`; `retakes` maps what was asked to the number of its last retake. */
  constructor(edits, retakes) {
    Object.assign(this, { edits, retakes });
  }

  beginRound(round) {
    this.round = round;
  }

  keep() {}

  derive(spec) {
    const value = spec.compute((node) => node.value);
    return this.#node(spec, [spec.id, spec.from ? spec.from.origin : [value, this.round]], value);
  }

  async call(effect, members) {
    const nodes = [];
    for (const member of members) {
      const inputs = member.inputs((node) => node.value);
      const attempt = member.attempt ?? 0;
      const asked = JSON.stringify([member.identity ?? member.id, effect.request([inputs]).body, attempt]);
      const retake = this.retakes.get(asked) ?? 0;
      const context = { node: '', draws: [{ trial: 0, attempt, retake }], earlierTries: [], record() {} };
      const { values } = await effect.run([inputs], context);
      nodes.push(Object.assign(this.#node(member, [asked, retake], values[0]), { asked }));
    }
    return nodes;
  }

  #node(spec, source, original) {
    const origin = JSON.stringify(source);
    const edits = this.edits.filter((edit) => edit.origin === origin);
    let value = structuredClone(original);
    for (const edit of edits) {
      const path = edit.path.split('.');
      const field = path.pop();
      path.reduce((inner, name) => inner[name], value)[field] = structuredClone(edit.value);
    }
    const edited = edits.map(({ path }) => path);
    if (edits.length > 0 && spec.afterEdit) value = spec.afterEdit(value, edited);
    // Controllers may compare nodes by identity.
    const node = this.#nodes.get(spec.id + origin) ?? { id: spec.id, ref: spec.id, origin, value, edited };
    this.#nodes.set(spec.id + origin, node);
    this.visited.set(`${spec.id}@${this.round}`, node);
    return node;
  }
}
