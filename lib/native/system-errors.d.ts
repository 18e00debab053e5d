// Generated from src/bindings/system_errors.cc by `make declarations`. Do not edit.

export function table(): [errno: number, name: string, description: string][];
