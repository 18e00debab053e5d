import { finished, pipeline } from '../../internal/stream/promises';

export default { finished, pipeline };
