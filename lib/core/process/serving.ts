/** Whether a flag for serving under load was given. Until one is, nothing in host/serve is loaded. */
export const serving = { active: false };
