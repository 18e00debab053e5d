// One of a console's two streams.

import { shouldColorize } from '../../core/util/colorize';
import { formatWith } from '../../core/util/format';
import type { InspectOptions } from '../../core/util/inspect';
import { isStackOverflow } from '../../core/util/inspect/printer';
import { canWriteDirectly, writeDirectly } from '../process/stdio';

export type Stream = NodeJS.WritableStream & { isTTY?: boolean; _writableState?: { errorEmitted: boolean } };

export interface OutputOptions {
  ignoreErrors: boolean;
  colorMode: boolean | 'auto';
  inspectOptions?: InspectOptions;
}

const COLORED = { colors: true };

function ignore(): void {}

export class Output {
  /** Set while this is the process's own stdout or stderr, which can be written without making its stream. */
  fd: 1 | 2 | undefined = undefined;

  constructor(
    readonly stream: () => Stream,
    readonly options: OutputOptions,
  ) {}

  inspectOptions(): InspectOptions | undefined {
    const { colorMode, inspectOptions } = this.options;
    const colors = colorMode === 'auto' ? shouldColorize(this.#isDirect() ? undefined : this.stream()) : colorMode;
    if (!colors) return inspectOptions;
    return inspectOptions ? { colors, ...inspectOptions } : COLORED;
  }

  format(args: unknown[]): string {
    // Strings have no colours, and asking about colours reads the environment.
    const isPlain = args.length === 1 && typeof args[0] === 'string';
    return isPlain ? (args[0] as string) : formatWith(this.inspectOptions(), args);
  }

  #isDirect(): boolean {
    return this.fd !== undefined && canWriteDirectly(this.fd);
  }

  write(text: string): void {
    if (this.#isDirect()) {
      writeDirectly(this.fd as 1 | 2, text);
      return;
    }
    const stream = this.stream();
    if (!this.options.ignoreErrors) {
      stream.write(text);
      return;
    }
    try {
      stream.write(text, this.#afterWrite);
    } catch (error) {
      if (isStackOverflow(error)) throw error;
    }
  }

  // A stream calls this before it emits the error, which would be fatal with no listener.
  readonly #afterWrite = (error?: Error | null): void => {
    if (!error) return;
    const stream = this.stream();
    if (!stream._writableState?.errorEmitted && stream.listenerCount('error') === 0) stream.once('error', ignore);
  };
}
