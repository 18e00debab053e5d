// Lists of connections by origin, as Agent and fetch() keep them.

export type ByOrigin<T> = Record<string, T[] | undefined>;

export function add<T>(lists: ByOrigin<T>, origin: string, item: T): void {
  const list = lists[origin];
  if (list === undefined) lists[origin] = [item];
  else list.push(item);
}

export function remove<T>(lists: ByOrigin<T>, origin: string, item: T): void {
  const list = lists[origin];
  const index = list?.indexOf(item) ?? -1;
  if (index >= 0) list?.splice(index, 1);
  if (list?.length === 0) delete lists[origin];
}

export function takeIdle<T extends { destroyed: boolean }>(
  lists: ByOrigin<T>,
  origin: string,
  oldestFirst = false,
): T | undefined {
  const idle = lists[origin];
  if (idle === undefined) return undefined;
  let taken: T | undefined;
  do taken = oldestFirst ? idle.shift() : idle.pop();
  while (taken?.destroyed);
  if (idle.length === 0) delete lists[origin];
  return taken;
}

/** For how many milliseconds a Keep-Alive header says that the server keeps an idle connection. */
export function keepAliveHint(header: string | string[] | undefined): number | undefined {
  const seconds = header === undefined ? undefined : /\btimeout=(\d+)/.exec(`${header}`)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}
