import { punycode } from '../../core/url/punycode';

export default punycode;
