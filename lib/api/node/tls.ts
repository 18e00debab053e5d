import { tls } from '../../io/tls/public';

export default tls;
