import { missing } from '../../core/errors/missing';

export default missing('wasi', 'WASI');
