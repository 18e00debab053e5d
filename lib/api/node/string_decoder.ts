import { StringDecoder } from '../../core/buffer/string-decoder';

export default { StringDecoder };
