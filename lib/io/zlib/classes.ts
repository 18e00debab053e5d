import { Format, type Options } from './settings';
import { CodecStream, initStream, ZlibStream } from './stream';

let warnedOfCall = false;

export function streamClass(name: string, format: Format): new (options?: Options) => CodecStream {
  const Parent = format <= Format.Unzip ? ZlibStream : CodecStream;
  function Stream(this: CodecStream, options?: Options): unknown {
    if (this instanceof Stream) return initStream(this, format, options);
    if (!warnedOfCall)
      process.emitWarning(
        `Instantiating ${name} without the 'new' keyword has been deprecated.`,
        'DeprecationWarning',
        'DEP0184',
      );
    warnedOfCall = true;
    return Reflect.construct(Stream, [options]);
  }
  Object.setPrototypeOf(Stream.prototype, Parent.prototype);
  return Object.setPrototypeOf(Object.defineProperty(Stream, 'name', { value: name }), Parent);
}
