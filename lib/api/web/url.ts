export { URLSearchParams } from '../../core/url/search-params';
export { URL } from '../../core/url/url';
