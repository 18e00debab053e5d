// Node's names for diagnostic files: KIND.date.time.pid.thread.serial.extension.

import { thread } from '../../core/process/thread';

let serial = 0;

export function namePrefix(kind: string): string {
  const now = new Date();
  const digits = (...numbers: number[]) => numbers.map((number) => `${number}`.padStart(2, '0')).join('');
  const date = digits(now.getFullYear(), now.getMonth() + 1, now.getDate());
  const time = digits(now.getHours(), now.getMinutes(), now.getSeconds());
  return `${kind}.${date}.${time}.${process.pid}.${thread.id}.`;
}

export function nextName(kind: string, extension: string): string {
  return `${namePrefix(kind)}${`${++serial}`.padStart(3, '0')}${extension}`;
}
