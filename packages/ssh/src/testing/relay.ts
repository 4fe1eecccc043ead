import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Listener {
  addr: string;
  /** The clients that are connected now. */
  sockets: Set<Socket>;
}

/** A TCP server on loopback, until the test ends. */
export async function listen(serve: (socket: Socket) => void): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    serve(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { addr: `127.0.0.1:${(server.address() as AddressInfo).port}`, sockets };
}

/** A network between client and server that a test can break, or lead to another port. */
export async function relayTo(port: number): Promise<Listener & { leadTo(port: number): void }> {
  let current = port;
  const listener = await listen((near) => {
    const far = connect({ host: '127.0.0.1', port: current, noDelay: true }).on('error', () => near.destroy());
    near.on('close', () => far.destroy());
    near.pipe(far).pipe(near);
  });
  return { ...listener, leadTo: (next) => void (current = next) };
}
