// Generated from src/bindings/process/credentials.cc by `make declarations`. Do not edit.

export function getuid(): number;
export function geteuid(): number;
export function getgid(): number;
export function getegid(): number;
export function getgroups(): number[];
/** This and the next five return 0 or a negative errno. */
export function setuid(id: number): number;
export function seteuid(id: number): number;
export function setgid(id: number): number;
export function setegid(id: number): number;
export function setgroups(ids: readonly number[]): number;
export function initgroups(user: string, extraGroup: number): number;
export function findUser(name: string): number | undefined;
export function findGroup(name: string): number | undefined;
export function userName(id: number): string | undefined;
