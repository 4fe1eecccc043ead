import { join } from 'node:path';
import { fromConda } from '../programs/conda.ts';

export async function helmPath(): Promise<string> {
  return join(await fromConda('helm', ['kubernetes-helm=4.2.0']), 'bin/helm');
}
