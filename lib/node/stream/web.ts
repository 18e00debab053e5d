import * as compression from '../../web/compression-streams';
import * as encoding from '../../web/encoding-streams';
import * as streams from '../../web/streams';

export default { ...streams, ...encoding, ...compression };
