import { buffer } from '../../core/buffer/public';
import { defineLazyClasses, defineLazyValue } from '../../core/library/lazy';

defineLazyClasses(buffer, () => require(import('../../streams/web/blob')), ['Blob', 'File']);
defineLazyValue(buffer, 'resolveObjectURL', () => require(import('../../core/url/object-urls')).resolveObjectURL);

export default buffer;
