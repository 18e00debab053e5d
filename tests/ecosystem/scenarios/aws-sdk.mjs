// The AWS SDK v3 against a loopback mock: streamed and multipart uploads, a download, a retry.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { DynamoDBClient, GetItemCommand } from '@aws-sdk/client-dynamodb';
import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';

process.env.AWS_EC2_METADATA_DISABLED = 'true';
const store = new Map(),
  parts = [];
let tries = 0;
const server = http
  .createServer(async (req, res) => {
    const body = Buffer.concat(await req.toArray()),
      { pathname, searchParams: q } = new URL(req.url, 'http://x');
    assert.match(req.headers.authorization, /^AWS4-HMAC-SHA256/);
    if (req.headers['x-amz-target']) return ++tries === 1 ? req.socket.destroy() : res.end('{"Item":{"id":{"S":"1"}}}');
    res.setHeader('etag', '"e"');
    if (q.has('uploads')) return res.end('<R><UploadId>u</UploadId></R>');
    if (q.has('partNumber')) parts[q.get('partNumber') - 1] = body;
    else if (q.has('uploadId')) {
      store.set(pathname, Buffer.concat(parts));
      return res.end('<R></R>');
    } else if (req.method === 'PUT') store.set(pathname, body);
    res.end(req.method === 'GET' ? store.get(pathname) : '');
  })
  .listen(0, '127.0.0.1');
await once(server, 'listening');
const config = {
  endpoint: `http://127.0.0.1:${server.address().port}`,
  region: 'us-east-1',
  credentials: { accessKeyId: 'a', secretAccessKey: 'b' },
  forcePathStyle: true,
  defaultsMode: 'standard',
};
const s3 = new S3Client(config),
  dynamo = new DynamoDBClient(config),
  data = randomBytes(12 << 20);
await new Upload({ client: s3, params: { Bucket: 'b', Key: 'big', Body: Readable.from([data]) } }).done();
assert.ok(
  data.equals(await (await s3.send(new GetObjectCommand({ Bucket: 'b', Key: 'big' }))).Body.transformToByteArray()),
);
await s3.send(
  new PutObjectCommand({ Bucket: 'b', Key: 's', Body: Readable.from([data.subarray(0, 1e5)]), ContentLength: 1e5 }),
);
assert.match(store.get('/b/s').toString('latin1'), /x-amz-checksum-crc/);
const item = await dynamo.send(new GetItemCommand({ TableName: 't', Key: { id: { S: '1' } } }));
assert.deepEqual([item.Item.id.S, item.$metadata.attempts], ['1', 2]);
s3.destroy();
dynamo.destroy();
server.close();
console.log('ok aws-sdk');
