const path = require('node:path');
const grpc = require('@grpc/grpc-js');
const { loadSync } = require('@grpc/proto-loader');

const { Greeter } = grpc.loadPackageDefinition(loadSync(path.join(__dirname, 'greeter.proto')));
const server = new grpc.Server();
server.addService(Greeter.service, { greet: ({ request }, done) => done(null, { text: `Hello, ${request.text}` }) });
server.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(`${port}`);
});
