export { type Codec, defineCodec, kCodec, nameCodec, refuseCloning } from '../classes/codecs';
