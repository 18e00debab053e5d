/** Shows which request the current async context belongs to. */
export interface RequestMark {
  enter(): void;
  onAnswered(): void;
  /** The client has gone, so there may never be an answer. */
  onAbandoned(): void;
}

export const serving = {
  /** Whether a flag for serving under load was given. Until one is, nothing in host/serve is loaded. */
  active: false,
  /** Whether stdout and stderr lead to a supervisor, which always reads them. */
  relaysOutput: false,
  /** Set if a supervisor learns which routes block. */
  markRequest: undefined as ((method: string | undefined, target: string) => RequestMark) | undefined,
};
