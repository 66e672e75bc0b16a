/** `compute`, done once for each object. Neither that object nor the result may be changed afterwards. */
export function remembered<Key extends object, Value extends object | string>(compute: (key: Key) => Value) {
  const known = new WeakMap<Key, Value>();
  return (key: Key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
