import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';

// RFC 8288: <target>; name; name=value; name="value"
const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^"\r\n]*"|[^;"\s]*))?)*$/;

/** The value of the Link field of early hints, from one link or a list. */
export function linkHeader(links: unknown): string {
  const list = Array.isArray(links) ? links : [links];
  for (const link of list) {
    if (typeof link === 'string' && LINK.test(link)) continue;
    throw ERR_INVALID_ARG_VALUE(
      'hints',
      link,
      'must be an array or string of format "</styles.css>; rel=preload; as=style"',
    );
  }
  return list.join(', ');
}
