import { querystring } from '../internal/url/querystring';

export default querystring;
