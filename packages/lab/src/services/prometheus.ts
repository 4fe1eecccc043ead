import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromDebian } from '../programs/debian.ts';

/** From Debian 13 on, promtool is a package of its own. */
export const prometheusRoot = (): Promise<string> => fromDebian('prometheus', ['prometheus'], ['promtool']);

/** One series of the past, with a sample at each interval up to the time at which Prometheus is started. */
export interface PastSeries {
  name: string;
  labels?: Record<string, string>;
  /** How far back it starts. */
  seconds: number;
  /** 15 by default. */
  intervalSeconds?: number;
  /** Called from the oldest sample to the newest. Undefined leaves a gap. */
  value: (secondsAgo: number) => number | undefined;
}

export interface PrometheusOptions {
  /** As in prometheus.yml. Targets are scraped, and rules evaluated, every second. */
  scrapeConfigs?: object[];
  /** Adds the job `prometheus`, which gives real metrics with their types and help. */
  scrapesItself?: boolean;
  /** The rules of one group, as in a rule file. */
  rules?: object[];
  history?: PastSeries[];
  /** The URL of an Alertmanager, which gets its alerts. */
  alertmanager?: string;
  externalLabels?: Record<string, string>;
  /** Serves under this path, such as `/prometheus`. */
  routePrefix?: string;
  /** Further keys of prometheus.yml, such as `remote_read`. */
  config?: object;
  flags?: string[];
}

/** In OpenMetrics, with one text for each series. */
function* historyText(history: PastSeries[], endSeconds: number): Generator<string> {
  for (const { name, labels = {}, seconds, intervalSeconds = 15, value } of history) {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    const series = pairs.length > 0 ? `${name}{${pairs.join(',')}}` : name;
    let text = '';
    for (let ago = seconds; ago >= 0; ago -= intervalSeconds) {
      const sample = value(ago);
      if (sample !== undefined) text += `${series} ${String(sample).replace('Infinity', 'Inf')} ${endSeconds - ago}\n`;
    }
    yield text;
  }
  yield '# EOF\n';
}

function alertingOf(alertmanager: string | undefined): object {
  if (alertmanager === undefined) return {};
  const { host, pathname } = new URL(alertmanager);
  return { alerting: { alertmanagers: [{ path_prefix: pathname, static_configs: [{ targets: [host] }] }] } };
}

function configOf(options: PrometheusOptions, address: string): object {
  const itself = {
    job_name: 'prometheus',
    metrics_path: `${options.routePrefix ?? ''}/metrics`,
    static_configs: [{ targets: [address] }],
  };
  return {
    global: { scrape_interval: '1s', evaluation_interval: '1s', external_labels: options.externalLabels },
    rule_files: ['rules.yml'],
    scrape_configs: [...(options.scrapesItself ? [itself] : []), ...(options.scrapeConfigs ?? [])],
    ...alertingOf(options.alertmanager),
    ...options.config,
  };
}

/**
 * One Prometheus. Its `url` includes the route prefix, and `historyEnd` is the time of the history's newest samples, in
 * milliseconds. It takes about five seconds to find its targets and its Alertmanager.
 */
export const startPrometheus = (options: PrometheusOptions = {}) =>
  withTeardown(async (defer) => {
    const root = await prometheusRoot();
    const folder = tempFolder('prometheus');
    defer(folder.remove);
    const port = await freePort();
    const address = `127.0.0.1:${port}`;
    const url = `http://${address}${options.routePrefix ?? ''}`;

    const groups = options.rules ? [{ name: 'lab', rules: options.rules }] : [];
    await writeFile(join(folder.path, 'rules.yml'), JSON.stringify({ groups }));
    await writeFile(join(folder.path, 'prometheus.yml'), JSON.stringify(configOf(options, address)));

    const endSeconds = Math.floor(Date.now() / 1000);
    if (options.history?.length) {
      await pipeline(historyText(options.history, endSeconds), createWriteStream(join(folder.path, 'history')));
      const args = ['tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=24h', 'history', 'data'];
      await run(join(root, 'usr/bin/promtool'), args, { cwd: folder.path });
    }

    const flags = [
      '--config.file=prometheus.yml',
      '--storage.tsdb.path=data',
      `--web.listen-address=${address}`,
      `--web.external-url=${url}`,
      '--rules.alert.resend-delay=1s',
      ...(options.flags ?? []),
    ];
    const server = supervise(join(root, 'usr/bin/prometheus'), flags, {
      cwd: folder.path,
      log: join(folder.path, 'log'),
      env: { PATH: process.env.PATH },
    });
    defer(server.stop);
    await server.ready(async () => (await fetch(`${url}/-/ready`)).ok);
    return { url, port, historyEnd: endSeconds * 1000 };
  });
