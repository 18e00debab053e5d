/** An object whose properties are the environment variables. */
export function create(): NodeJS.ProcessEnv;
