import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromDebian } from '../programs/debian.ts';

/** Debian's build reads its templates from /usr/share, which it gets in a mount namespace of its own. */
const WITH_OWN_SHARE = [
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  'mount --bind "$0/usr/share" /usr/share && exec "$@"',
];

export const alertmanagerRoot = (): Promise<string> => fromDebian('alertmanager', ['prometheus-alertmanager']);

export interface AlertmanagerOptions {
  /** Gets every alert, and its end, within about a second. */
  webhook?: { url: string; token?: string };
  /** Further keys of alertmanager.yml, such as `inhibit_rules`. They replace the lab's own. */
  config?: object;
  /** Serves under this path, such as `/alertmanager`. */
  routePrefix?: string;
}

export interface PostedAlert {
  labels: Record<string, string>;
  annotations?: Record<string, string>;
  startsAt?: string;
  /** A time in the past resolves the alert. */
  endsAt?: string;
  generatorURL?: string;
}

function configOf({ webhook, config }: AlertmanagerOptions): object {
  const credentials = webhook?.token ? { http_config: { authorization: { credentials: webhook.token } } } : {};
  const webhooks = webhook ? [{ url: webhook.url, send_resolved: true, ...credentials }] : [];
  return {
    global: { resolve_timeout: '1h' },
    route: { receiver: 'lab', group_by: ['alertname', 'namespace'], group_wait: '0s', group_interval: '1s' },
    receivers: [{ name: 'lab', webhook_configs: webhooks }],
    ...config,
  };
}

/** One Alertmanager with no peers. Its `url` includes the route prefix. `post` sends it alerts, as Prometheus would. */
export const startAlertmanager = (options: AlertmanagerOptions = {}) =>
  withTeardown(async (defer) => {
    const root = await alertmanagerRoot();
    const folder = tempFolder('alertmanager');
    defer(folder.remove);
    await writeFile(join(folder.path, 'alertmanager.yml'), JSON.stringify(configOf(options)));

    const address = `127.0.0.1:${await freePort()}`;
    const url = `http://${address}${options.routePrefix ?? ''}`;
    const command = [
      join(root, 'usr/bin/prometheus-alertmanager'),
      '--config.file=alertmanager.yml',
      '--storage.path=data',
      `--web.listen-address=${address}`,
      `--web.external-url=${url}`,
      // Left at its default, it would listen for peers on every interface.
      '--cluster.listen-address=',
    ];
    const server = supervise('unshare', [...WITH_OWN_SHARE, root, ...command], {
      cwd: folder.path,
      log: join(folder.path, 'log'),
      env: { PATH: process.env.PATH },
    });
    defer(server.stop);
    await server.ready(async () => (await fetch(`${url}/-/ready`)).ok);

    async function post(alerts: PostedAlert[]): Promise<void> {
      const reply = await fetch(`${url}/api/v2/alerts`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(alerts),
      });
      if (!reply.ok) throw new Error(`Alertmanager did not take the alerts: ${await reply.text()}`);
    }

    return { url, post };
  });
