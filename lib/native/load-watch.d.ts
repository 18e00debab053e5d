import type { ResourceId } from './resource';

/** The resource does not keep the program running. */
export function watchLoads(onChange: () => void): ResourceId;
/** The name and value of the environment variable with which a child tells that resource what it loads. */
export function variable(id: ResourceId): [string, string];
