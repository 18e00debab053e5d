/** Whether a flag for serving under load was given. Until one is, nothing else in this folder is loaded. */
export const serving = { active: false };
