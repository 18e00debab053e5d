import '../../compat/zlib-stream';
import { zlib } from '../../io/zlib/public';

export default zlib;
