/** Wraps a function so that it is worked out once for each key. */
export function remember<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, { value: Value }>();
  return (key) => {
    const entry = known.get(key) ?? { value: work(key) };
    known.set(key, entry);
    return entry.value;
  };
}

export const once = <Value>(work: () => Value): (() => Value) => remember<void, Value>(work);
