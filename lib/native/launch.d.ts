// Generated from src/bindings/launch.cc by `make declarations`. Do not edit.

export function program(): string;
/** The executable, or the link named "node" by which it was started. */
export function execPath(): string;
/** gyre's own flags, as they were written. */
export function execArguments(): string[];
/** The script and its arguments. */
export function scriptArguments(): string[];
/** Each value given for a flag, by its long name ("--require"). A switch has "true" or "false". */
export function optionValues(name: string): string[];
/** Every spelling of the flags that NODE_OPTIONS accepts: "--require", "-r", "--no-warnings". */
export function environmentFlags(): string[];
