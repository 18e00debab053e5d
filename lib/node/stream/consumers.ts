import { arrayBuffer, blob, buffer, bytes, json, text } from '../../internal/stream/consumers';

export default { arrayBuffer, blob, buffer, bytes, json, text };
