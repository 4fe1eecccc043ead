/** As `Map.groupBy`, which Node 20 lacks. No group is empty. */
export function groupBy<Item>(items: Iterable<Item>, identify: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = identify(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
