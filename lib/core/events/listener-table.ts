// What an emitter keeps in `_events`. Packages read it, so the shape is fixed: each name holds one function
// or an array of them. A short array only ever grows in place and is replaced on any other change, which lets
// emit() walk it without a copy. A long one is always changed in place, and emit() copies it.

export type EventName = string | symbol;
export type Listener = ((...args: never[]) => unknown) & { listener?: Listener };
export type ListenerList = Listener[] & { warned?: boolean };
export type ListenerTable = Record<EventName, Listener | ListenerList | undefined>;

export const LONGEST_SHORT_LIST = 16;

export function emptyTable(): ListenerTable {
  return Object.create(null);
}

/** Has a slot for each usual event of a stream, socket or HTTP message from the start, so that listening never changes its hidden class. */
class StreamTable {
  close: undefined;
  error: undefined;
  prefinish: undefined;
  finish: undefined;
  drain: undefined;
  data: undefined;
  end: undefined;
  readable: undefined;
  unpipe: undefined;
  timeout: undefined;
  connect: undefined;
  response: undefined;
  newListener: undefined;
  aborted: undefined;
}
const streamSlots = new Set<EventName>(Object.keys(new StreamTable()));
Object.setPrototypeOf(StreamTable.prototype, null);
Reflect.deleteProperty(StreamTable.prototype, 'constructor');

/** On a prototype: makes the table of an emitter that leaves it out until its first listener. */
export const kMakeTable = Symbol('makeTable');

export function streamTable(): ListenerTable {
  return new StreamTable() as unknown as ListenerTable;
}

/** Where emit() is inlined with a constant name, a named load is all that remains of this. */
export function entryOf(table: ListenerTable, name: EventName): Listener | ListenerList | undefined {
  if (typeof name !== 'string') return table[name];
  if (name === 'data') return table.data;
  if (name === 'end') return table.end;
  if (name === 'finish') return table.finish;
  return name === 'close' ? table.close : table[name];
}

export function vacate(table: ListenerTable, name: EventName): void {
  if (table instanceof StreamTable && streamSlots.has(name)) (table as ListenerTable)[name] = undefined;
  else delete table[name];
}

/** Carries over the mark of a leak warning, which is given once. */
function succeeding(previous: ListenerList, next: ListenerList): ListenerList {
  if (previous.warned) next.warned = true;
  return next;
}

export function withListener(list: ListenerList, listener: Listener, atFront: boolean): ListenerList {
  // An emit() may be walking a short list, so that one must not become a long one.
  const mustCopy = atFront ? list.length <= LONGEST_SHORT_LIST : list.length === LONGEST_SHORT_LIST;
  const changed = mustCopy ? succeeding(list, list.slice()) : list;
  if (atFront) changed.unshift(listener);
  else changed.push(listener);
  return changed;
}

export function withoutListener(list: ListenerList, index: number): Listener | ListenerList {
  if (list.length === 2) return list[1 - index];
  if (list.length <= LONGEST_SHORT_LIST) return succeeding(list, list.toSpliced(index, 1));
  if (index === 0) list.shift();
  else list.splice(index, 1);
  return list;
}

/** The function that was passed to once(), or the listener itself. */
export function unwrap(listener: Listener): Listener {
  return listener.listener ?? listener;
}
