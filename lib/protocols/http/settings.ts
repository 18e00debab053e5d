// The parser's settings, which a server and a request take alike.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkBoolean, checkInteger, checkOneOf } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { optionEnabled, optionValue } from '../../core/library/options';
import { Strictness } from '../../native/http';

export interface ParserSettings {
  maxHeaderSize?: number | undefined;
  insecureHTTPParser?: boolean | undefined;
  httpValidation?: 'strict' | 'relaxed' | 'insecure' | undefined;
  joinDuplicateHeaders?: boolean | undefined;
}

export const defaultMaxHeaderSize = lazy(() => Number(optionValue('--max-http-header-size') ?? 16 * 1024));

const insecureByDefault = lazy(() => {
  const insecure = optionEnabled('--insecure-http-parser');
  if (insecure) process.emitWarning('Using insecure HTTP parsing');
  return insecure;
});

export function copyParserSettings(from: ParserSettings, to: ParserSettings): void {
  const { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders } = from;
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) checkBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) checkBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  if (httpValidation !== undefined) {
    checkOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed', 'insecure']);
    if (insecureHTTPParser !== undefined) {
      throw ERR_INVALID_ARG_VALUE(
        'options.httpValidation',
        httpValidation,
        'cannot be used together with options.insecureHTTPParser',
      );
    }
  }
  to.maxHeaderSize = maxHeaderSize;
  to.insecureHTTPParser = insecureHTTPParser;
  to.httpValidation = httpValidation;
  to.joinDuplicateHeaders = joinDuplicateHeaders;
}

export function strictnessOf({ httpValidation, insecureHTTPParser }: ParserSettings): Strictness {
  if (httpValidation === 'relaxed') return Strictness.Relaxed;
  const insecure =
    httpValidation === undefined ? (insecureHTTPParser ?? insecureByDefault()) : httpValidation === 'insecure';
  return insecure ? Strictness.Insecure : Strictness.Strict;
}
