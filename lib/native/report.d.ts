// Generated from src/bindings/process/report.cc by `make declarations`. Do not edit.

/** What is written if this thread's heap runs out. */
export function setFatalReport(report: { text: string; path: string } | undefined): void;
export function nativeStack(): string[];
