import { finished, pipeline } from '../../../streams/node/promises';

export default { finished, pipeline };
