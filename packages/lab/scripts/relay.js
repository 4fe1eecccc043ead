// usage: relay.js FROM TO [FROM TO]...   Each is a port on 127.0.0.1 or the path of a Unix socket.
// A Unix socket crosses network namespaces, which is how the node and the API server reach each other.
import { connect, createServer } from 'node:net';

const endpoint = (text) => (/^\d+$/.test(text) ? { host: '127.0.0.1', port: Number(text) } : { path: text });
const args = process.argv.slice(2);

while (args.length > 0) {
  const [from, to] = args.splice(0, 2).map(endpoint);
  createServer({ noDelay: true }, (near) => {
    const far = connect({ ...to, noDelay: true });
    near.on('error', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  }).listen(from);
}
