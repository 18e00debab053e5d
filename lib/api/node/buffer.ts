import { buffer } from '../../core/buffer/public';
import { defineLazy, defineLazyExports } from '../../core/library/lazy';

defineLazyExports(buffer, () => require(import('../../streams/web/blob')), ['Blob', 'File']);
defineLazy(buffer, 'resolveObjectURL', () => require(import('../../core/url/object-urls')).resolveObjectURL);

export default buffer;
