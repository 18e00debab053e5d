import { querystring } from '../../core/url/querystring';

export default querystring;
