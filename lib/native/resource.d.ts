// Generated from src/bindings/resource.cc by `make declarations`. Do not edit.

/** Stands for a socket, watcher, child process or the like. It is never 0. */
export type ResourceId = number;
/** Ends the resource at once; its callbacks never run again. A closed id is ignored. */
export function close(id: ResourceId): void;
/** Says whether the resource keeps the process running. A closed id is ignored. */
export function setReferenced(id: ResourceId, referenced: boolean): void;
/** It is open, and has not been unreferenced. */
export function isReferenced(id: ResourceId): boolean;
/** Node's name for each pending request, and each open resource that has not been unreferenced. */
export function referencedKinds(): string[];
