import '../../compat/socket-names';
import { net } from '../../io/net/public';

export default net;
