import * as compression from '../../../io/zlib/web-streams';
import * as encoding from '../../../streams/web/encoding-streams';
import * as streams from '../../../streams/web/streams';

export default { ...streams, ...encoding, ...compression };
