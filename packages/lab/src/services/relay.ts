import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** A network between a client and a server on loopback. While it is cut, it drops every connection, old or new. */
export async function startRelay(target: string) {
  const clients = new Set<Socket>();
  let isCut = false;
  const server = createServer((client) => {
    if (isCut) return void client.destroy();
    clients.add(client);
    pipeline(client, connect(Number(new URL(target).port), '127.0.0.1'), client, () => clients.delete(client));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function setCut(cut: boolean): void {
    isCut = cut;
    if (cut) for (const client of clients) client.destroy();
  }

  async function stop(): Promise<void> {
    setCut(true);
    await once(server.close(), 'close');
  }

  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, setCut, stop };
}
