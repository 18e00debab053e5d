import { WASI } from '../../host/wasi/wasi';

export default { WASI };
