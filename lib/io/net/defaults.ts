// How a client chooses between a name's IPv4 and IPv6 addresses.

import { checkBoolean, checkInt32 } from '../../core/errors/validate';
import { optionEnabled, optionValue } from '../../core/library/options';

let autoSelectFamily: boolean | undefined;
let attemptTimeout: number | undefined;

export function toAttemptTimeout(value: unknown, name: string): number {
  checkInt32(value, name, 1);
  return Math.max(value, 10);
}

export function getDefaultAutoSelectFamily(): boolean {
  autoSelectFamily ??= optionEnabled('--network-family-autoselection', true);
  return autoSelectFamily;
}

export function setDefaultAutoSelectFamily(value: boolean): void {
  checkBoolean(value, 'value');
  autoSelectFamily = value;
}

export function getDefaultAutoSelectFamilyAttemptTimeout(): number {
  attemptTimeout ??= Number(optionValue('--network-family-autoselection-attempt-timeout') ?? 500);
  return attemptTimeout;
}

export function setDefaultAutoSelectFamilyAttemptTimeout(value: number): void {
  attemptTimeout = toAttemptTimeout(value, 'value');
}
