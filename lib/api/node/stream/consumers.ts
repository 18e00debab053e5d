import { arrayBuffer, blob, buffer, bytes, json, text } from '../../../streams/node/consumers';

export default { arrayBuffer, blob, buffer, bytes, json, text };
