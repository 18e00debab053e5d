// Pending timers, by when they are due. Timers of one duration come due in the order they started, so
// each duration is a linked list, and only the lists are kept in a heap. Starting, restarting and
// cancelling a timer, which sockets do all the time, then take constant time. That costs less than a
// call into C++ with a handle for the callback, which is why this is JavaScript.

export class TimerLink {
  // Only declared, so that V8 can inline all of a timer's construction.
  declare due: number;
  /** Breaks ties between lanes: the timer started first runs first. */
  declare order: number;
  declare previous: TimerLink;
  declare next: TimerLink;

  constructor() {
    this.due = this.order = 0;
    this.previous = this.next = this;
  }

  get linked(): boolean {
    return this.next !== this;
  }

  unlink(): void {
    this.previous.next = this.next;
    this.next.previous = this.previous;
    this.previous = this;
    this.next = this;
  }
}

// The head of a ring. Its `due` and `order` are its first timer's when last looked at, so never too late.
class Lane extends TimerLink {
  position = 0;

  constructor(readonly duration: number) {
    super();
  }
}

const lanes = new Map<number, Lane>();
const heap: Lane[] = [];
let started = 0;

function precedes(a: Lane, b: Lane): boolean {
  return a.due < b.due || (a.due === b.due && a.order < b.order);
}

function place(lane: Lane, position: number): void {
  heap[position] = lane;
  lane.position = position;
}

function reposition(lane: Lane): void {
  let position = lane.position;
  for (let parent = (position - 1) >> 1; position > 0 && precedes(lane, heap[parent]); parent = (position - 1) >> 1) {
    place(heap[parent], position);
    position = parent;
  }
  for (let child = position * 2 + 1; child < heap.length; child = position * 2 + 1) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], lane)) break;
    place(heap[child], position);
    position = child;
  }
  place(lane, position);
}

function drop(lane: Lane): void {
  lanes.delete(lane.duration);
  const moved = heap[heap.length - 1];
  // Optimized, pop() never gives an array's room back.
  heap.length--;
  if (moved === lane) return;
  place(moved, lane.position);
  reposition(moved);
}

/** Adds a timer, or moves one that is already pending with this duration. `start` never goes back. */
export function enqueue(link: TimerLink, start: number, duration: number): void {
  link.unlink();
  link.due = start + duration;
  link.order = started++;
  let lane = lanes.get(duration);
  if (lane === undefined) {
    lane = new Lane(duration);
    lane.due = link.due;
    lane.order = link.order;
    lanes.set(duration, lane);
    place(lane, heap.length);
    reposition(lane);
  }
  link.previous = lane.previous;
  link.next = lane;
  lane.previous.next = link;
  lane.previous = link;
}

// Empty lanes wait to be reused or to reach the top, but not without limit.
const MOST_LANES_WITH_EMPTY_ONES = 64;

export function dequeue(link: TimerLink): void {
  const neighbour = link.next;
  link.unlink();
  if (neighbour instanceof Lane && !neighbour.linked && heap.length > MOST_LANES_WITH_EMPTY_ONES) drop(neighbour);
}

/** Whether any timer is pending, referenced or not. */
export function hasTimers(): boolean {
  return heap.some((lane) => lane.linked);
}

/** No timer is due before this time. */
export function earliestDue(): number {
  return heap.length > 0 ? heap[0].due : Number.POSITIVE_INFINITY;
}

/** Removes and returns the first timer that is due at `time`. */
export function takeDue(time: number): TimerLink | undefined {
  while (earliestDue() <= time) {
    const lane = heap[0];
    const link = lane.next;
    if (link === lane) {
      drop(lane);
    } else if (link.order === lane.order) {
      link.unlink();
      return link;
    } else {
      lane.due = link.due;
      lane.order = link.order;
      reposition(lane);
    }
  }
  return undefined;
}
