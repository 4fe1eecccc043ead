import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Cluster } from './cluster.ts';

/** A job for `startPrometheus` that scrapes the containers' metrics from the kubelet of a node that the lab started. */
export async function kubeletScrapeConfig({ folder, node }: Cluster): Promise<object> {
  const { port } = JSON.parse(await readFile(join(folder, 'node/kubelet.json'), 'utf8')) as { port: number };
  return {
    job_name: 'kubelet',
    scheme: 'https',
    metrics_path: '/metrics/cadvisor',
    tls_config: {
      cert_file: join(folder, 'kubelet-client.crt'),
      key_file: join(folder, 'kubelet-client.key'),
      // The kubelet signs its own certificate.
      insecure_skip_verify: true,
    },
    static_configs: [{ targets: [`127.0.0.1:${port}`], labels: { node: node.name } }],
  };
}
