/** Wraps a function so that it is worked out once for each key. */
export function remember<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, { value: Value }>();
  return (key) => {
    let entry = known.get(key);
    if (!entry) known.set(key, (entry = { value: work(key) }));
    return entry.value;
  };
}

export function once<Value>(work: () => Value): () => Value {
  let entry: { value: Value } | undefined;
  return () => (entry ??= { value: work() }).value;
}
