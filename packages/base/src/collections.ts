/** A `Map` or a `WeakMap`. */
interface Keyed<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The value for `key`, which is made and stored on first use. This is `getOrInsertComputed`, which Node 20 lacks. */
export function getOrInsert<Key, Value>(map: Keyed<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const made = make();
  map.set(key, made);
  return made;
}

/** Adds `value` to the list that `lists` holds for `key`. */
export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  getOrInsert(lists, key, () => []).push(value);
}

export function sumBy<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** For each key, how many items have it or, with `amountOf`, what they add up to. */
export function tallyBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
  amountOf: (item: Item) => number = () => 1,
): Map<Key, number> {
  return new Map(Array.from(groupBy(items, keyOf), ([key, group]) => [key, sumBy(group, amountOf)]));
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Value>(
  values: Iterable<Value>,
  keyOf: (value: Value) => Key,
): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** The first item with each key, in order. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return Array.from(groupBy(items, keyOf).values(), ([first]) => first as Item);
}

/** The index of the first item that fails `isBefore`, by binary search. All that pass must come before all that fail. */
export function partitionPoint<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many of the sorted numbers are at most `limit`. */
export function countUpTo(sorted: readonly number[], limit: number): number {
  return partitionPoint(sorted, (one) => one <= limit);
}
