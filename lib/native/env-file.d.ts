// Generated from src/bindings/env_file.cc by `make declarations`. Do not edit.

/** The names and values in the text of a .env file, in order. A name's last value counts. */
export function parse(text: string): [string, string][];
