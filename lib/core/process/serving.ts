export const serving = {
  /** Whether a flag for serving under load was given. Until one is, nothing in host/serve is loaded. */
  active: false,
  /** Whether stdout and stderr lead to a supervisor, which always reads them. */
  relaysOutput: false,
};
