import { dns } from '../../io/dns/public';

export default dns;
