import fc from 'fast-check';

/** A script whose replies are `script`'s, partly spoilt, with `words` for text. */
export function nonsense(script, words) {
  /** Anything that the request's schema allows, as a small model under a grammar would give. */
  function arbitraryOf({ anyOf, enum: values, type, items, properties }) {
    if (anyOf) return fc.oneof(...anyOf.map(arbitraryOf));
    if (values) return fc.constantFrom(...values);
    if (type === 'array') return fc.array(arbitraryOf(items), { maxLength: 2 });
    if (type === 'object')
      return fc.record(
        Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, arbitraryOf(field)])),
      );
    if (type === 'null') return fc.constant(null);
    return type === 'string' ? fc.constantFrom(...words) : fc.integer({ min: -1, max: 33 });
  }

  /** `sound`, with some of its parts, at any depth, replaced by nonsense. Wholly random replies would all be refused. */
  function spoilt(sound, schema) {
    const own = schema.anyOf?.find(({ type }) => type === (Array.isArray(sound) ? 'array' : typeof sound)) ?? schema;
    const fields =
      sound &&
      own.properties &&
      Object.entries(own.properties).map(([name, field]) => [name, spoilt(sound[name] ?? null, field)]);
    const kept = fields
      ? fc.record(Object.fromEntries(fields))
      : own.items && sound
        ? fc.tuple(...sound.map((item) => spoilt(item, own.items)))
        : fc.constant(sound);
    return fc.oneof({ arbitrary: kept, weight: 9 }, { arbitrary: arbitraryOf(schema), weight: 1 });
  }

  let seed = 0;
  return (call) => {
    let sound = null;
    try {
      sound = script(call);
    } catch {
      // Earlier nonsense left the script nothing to go on.
    }
    const { schema } = call.body.response_format.json_schema;
    return fc.sample(sound ? spoilt(sound, schema) : arbitraryOf(schema), { seed: seed++, numRuns: 1 })[0];
  };
}
