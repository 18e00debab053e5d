export type Session = { readonly brand: unique symbol };
type Bytes = ArrayBufferView | ArrayBufferLike;

/** compress::Settings. */
export interface Settings {
  format: number;
  dictionary: Bytes | undefined;
  rejectTrailing: boolean;
  level: number;
  windowBits: number;
  memLevel: number;
  strategy: number;
  parameters: [number, number][];
  pledgedSize: number | undefined;
}

/** With `more`, call again with the input that is left. Without, what is left follows the end of the stream. */
export type Progress = [output: ArrayBuffer, consumed: number, more: boolean];
export type Done = (error: Error | null, progress: Progress) => void;

/** Nothing else may use a session while the thread pool has it. */
export function open(settings: Settings): Session;
export function reset(session: Session): void;
export function tune(session: Session, level: number, strategy: number): void;
export function close(session: Session): void;

/** Writes up to `limit` bytes. What was decoded before an error is returned first. */
export function step(session: Session, input: Bytes, flush: number, limit: number, done: Done): void;
export function stepSync(session: Session, input: Bytes, flush: number, limit: number): Progress;
/** The same, but an error comes at once. */
export function wholeSync(session: Session, input: Bytes, flush: number, limit: number): Progress;
/** The same, on a stream of its own. */
export function convert(settings: Settings, input: Bytes, flush: number, limit: number, done: Done): void;
export function convertSync(settings: Settings, input: Bytes, flush: number, limit: number): Progress;

export function crc32(soFar: number, bytes: Bytes): number;
