// The values of an IPC channel with `serialization: 'advanced'`. Node puts a tag before each host object there.

import {
  DefaultDeserializer,
  DefaultSerializer,
  deserializeWith,
  serializeWith,
} from '../../core/messaging/serializer';

const VIEW_TAG = 0;

class ChannelSerializer extends DefaultSerializer {
  override _writeHostObject(view: object): void {
    this.writeUint32(VIEW_TAG);
    super._writeHostObject(view);
  }
}

class ChannelDeserializer extends DefaultDeserializer {
  // Node sends any other host object as a plain copy of its properties.
  override _readHostObject(): unknown {
    return this.readUint32() === VIEW_TAG ? super._readHostObject() : this.readValue();
  }
}

export const serialize = (message: unknown) => serializeWith(new ChannelSerializer(), message);
export const deserialize = (bytes: Buffer) => deserializeWith(new ChannelDeserializer(bytes));
