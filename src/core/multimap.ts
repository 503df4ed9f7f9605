/** Appends `item` to the list stored under `key`, creating the list if it does not exist. */
export function appendToMultimap<Key, Item>(multimap: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = multimap.get(key);
  if (list) list.push(item);
  else multimap.set(key, [item]);
}
