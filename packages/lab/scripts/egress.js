// usage: egress.js machine|node   A CONNECT server on egress.sock, in the working folder.
// The API server makes all its calls into the cluster through the one on the machine. That one reaches loopback, and
// hands the addresses of pods and Services to the one in the node's network namespace. Nothing else is ever dialled.
import { createServer } from 'node:http';
import { BlockList, connect, isIPv4 } from 'node:net';

/** The address of a pod that stands for a program on the machine's loopback. See src/cluster/expose.ts. */
const LOOPBACK_POD = '10.202.0.1';

const nodeNetwork = new BlockList();
nodeNetwork.addAddress('10.200.0.1');
nodeNetwork.addSubnet('10.201.0.0', 22);
nodeNetwork.addSubnet('10.96.0.0', 16);

const isInNode = process.argv[2] === 'node';
const isOfNode = (host) => isIPv4(host) && nodeNetwork.check(host);
const isLoopback = (host) => ['localhost', '127.0.0.1', LOOPBACK_POD].includes(host);

function join(client, address, onConnect) {
  const far = connect({ ...address, noDelay: true }, () => {
    onConnect(far);
    client.pipe(far).pipe(client);
  });
  far.on('error', () => client.destroy());
  client.on('close', () => far.destroy());
}

const server = createServer();
server.on('connect', ({ url }, client) => {
  const [, host, port] = /^(.*):(\d+)$/.exec(url) ?? [];
  const accept = () => client.write('HTTP/1.1 200 OK\r\n\r\n');
  const handOver = (node) => node.write(`CONNECT ${url} HTTP/1.1\r\nHost: node\r\n\r\n`);
  client.on('error', () => client.destroy());

  if (isInNode && isOfNode(host)) join(client, { host, port }, accept);
  else if (isOfNode(host)) join(client, { path: 'node/egress.sock' }, handOver);
  else if (isLoopback(host)) join(client, { host: '127.0.0.1', port }, accept);
  else client.end('HTTP/1.1 403 Outside the lab\r\n\r\n');
});
server.listen('egress.sock');
