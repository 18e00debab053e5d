// These three return the href, or undefined if there is no such URL, and fill `offsets` with ada_url_components.
export function parse(offsets: Int32Array, input: string): string | undefined;
export function resolve(offsets: Int32Array, input: string, base: string): string | undefined;
export function setPart(offsets: Int32Array, href: string, part: number, value: string): string | undefined;

export function percentEncode(text: string, set: number): string;
/** Malformed UTF-8 becomes U+FFFD. */
export function percentDecode(text: string, plusIsSpace: boolean): string;
export function percentDecodeBytes(text: string, plusIsSpace: boolean): ArrayBuffer;

/** Both give '' for a domain that is not valid. */
export function domainToHost(domain: string): string;
export function idnaToAscii(domain: string): string;
export function idnaToUnicode(domain: string): string;
