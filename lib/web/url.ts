export { URLSearchParams } from '../internal/url/search-params';
export { URL } from '../internal/url/url';
