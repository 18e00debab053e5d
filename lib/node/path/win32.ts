import { win32 } from '../../internal/path/win32';

export default win32;
