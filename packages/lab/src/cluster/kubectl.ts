import { readFile, writeFile } from 'node:fs/promises';
import { dump } from 'js-yaml';
import { run } from '../process/run.ts';
import { kubectlPath } from '../programs/kubectl.ts';

export type Kubectl = (args: string[], stdin?: string) => Promise<string>;

export function kubectlFor(kubeconfig: string, cacheFolder: string): Kubectl {
  return async (args, stdin) =>
    run(await kubectlPath(), ['--kubeconfig', kubeconfig, '--cache-dir', cacheFolder, ...args], { stdin });
}

export interface Endpoint {
  server: string;
  caFile: string;
}

export const base64Of = (file: string): Promise<string> => readFile(file, 'base64');

/** A self-contained kubeconfig whose one context is `lab`. */
export async function writeKubeconfig(
  path: string,
  { server, caFile }: Endpoint,
  user: Record<string, string>,
  namespace = 'default',
) {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'lab',
    clusters: [{ name: 'lab', cluster: { server, 'certificate-authority-data': await base64Of(caFile) } }],
    users: [{ name: 'lab', user }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab', namespace } }],
  };
  await writeFile(path, dump(kubeconfig, { lineWidth: -1 }), { mode: 0o600 });
}
