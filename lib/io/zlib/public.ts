// The object that scripts get as node:zlib. The web's compression streams are made through it.

import { ERR_INVALID_ARG_TYPE, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkUint32 } from '../../core/errors/validate';
import * as native from '../../native/zlib';
import { streamClass } from './classes';
import { codes, constants } from './constants';
import { callbackFunction, syncFunction, toBytes } from './one-shot';
import { Format, type Options } from './settings';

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

export const zlib: Record<string, unknown> = { crc32 };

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
