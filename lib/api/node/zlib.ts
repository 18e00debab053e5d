import { ERR_INVALID_ARG_TYPE, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkUint32 } from '../../core/errors/validate';
import { codes, constants } from '../../io/zlib/constants';
import { callbackFunction, syncFunction, toBytes } from '../../io/zlib/one-shot';
import { Format, type Options } from '../../io/zlib/settings';
import { CodecStream, initStream, ZlibStream } from '../../io/zlib/stream';
import * as native from '../../native/zlib';

const FORMATS = {
  Deflate: Format.Deflate,
  Inflate: Format.Inflate,
  Gzip: Format.Gzip,
  Gunzip: Format.Gunzip,
  DeflateRaw: Format.DeflateRaw,
  InflateRaw: Format.InflateRaw,
  Unzip: Format.Unzip,
  BrotliCompress: Format.BrotliEncode,
  BrotliDecompress: Format.BrotliDecode,
  ZstdCompress: Format.ZstdEncode,
  ZstdDecompress: Format.ZstdDecode,
};
const ZIP_ARCHIVES = [
  'ZipEntry',
  'ZipFile',
  'ZipBuffer',
  'createZipArchive',
  'createZipArchiveSync',
  'zipFiles',
  'getMaxZipContentSize',
  'setMaxZipContentSize',
];

function crc32(data: unknown, value: unknown = 0): number {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    throw ERR_INVALID_ARG_TYPE('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  checkUint32(value, 'value');
  return native.crc32(value, toBytes(data));
}

let warnedOfCall = false;

function streamClass(name: string, format: Format): new (options?: Options) => CodecStream {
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

const zlib: Record<string, unknown> = { crc32 };

for (const [name, format] of Object.entries(FORMATS)) {
  const Stream = streamClass(name, format);
  function create(options?: Options) {
    return new Stream(options);
  }
  const verb = name[0].toLowerCase() + name.slice(1);
  zlib[name] = Stream;
  zlib[`create${name}`] = create;
  zlib[verb] = callbackFunction(format, create);
  zlib[`${verb}Sync`] = syncFunction(format, create);
}

for (const name of ZIP_ARCHIVES) {
  zlib[name] = function () {
    throw ERR_NOT_IMPLEMENTED(`zlib.${name}`);
  };
}

Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: codes, enumerable: true },
});
// Old packages read these from the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value });
}

export default zlib;
