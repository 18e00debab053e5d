// What the inspector asks of the rest of the library. All of it is empty until a debugger or coverage is wanted.

export const debugging: {
  /** For --inspect-brk. Whoever runs the program's first statement calls this, and then nothing else before it. */
  pauseAtStart?: () => void;
  /** The CommonJS file that has that statement, when the entry point is an ES module. */
  firstFile?: string;
  onModule?: (url: string, source: string, sourceMapReference: string | undefined) => void;
  /** The realm's last coverage file has been written. */
  afterCoverage?: () => void;
  /** Whether the end of the realm will wait for a debugger. */
  isAttached?: () => boolean;
  /** The realm has been told to stop, which V8 does at this call unless the program is paused. */
  afterStop?: () => void;
  onCrash?: (error: unknown) => void;
  /** The realm is about to end, or the process is sending itself a signal that may end it. */
  beforeEnd?: (bySignal: boolean) => void;
} = {};
