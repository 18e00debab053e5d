import { missing } from '../internal/missing';

export default missing('wasi', 'WASI');
