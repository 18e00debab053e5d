import { StringDecoder } from '../internal/buffer/string-decoder';

export default { StringDecoder };
