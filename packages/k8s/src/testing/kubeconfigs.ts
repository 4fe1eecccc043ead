import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { lab } from '@bowline/lab/testing';

/** A new folder in the test's own home, with these files in it, private to their owner. */
export function folderWith(files: Record<string, string | object> = {}): string {
  const folder = mkdtempSync(join(homedir(), 'files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
  }
  return folder;
}

export interface ContextSketch {
  /** Added to the lab's server and CA. */
  cluster?: object;
  /** The admin's token by default. */
  user?: object;
  namespace?: string;
}

/** Its first context is the current one. */
export function kubeconfigOf(contexts: Record<string, ContextSketch>): object {
  const entries = Object.entries(contexts);
  return {
    'current-context': entries[0]?.[0],
    clusters: entries.map(([name, { cluster }]) => ({
      name,
      cluster: { server: lab.server, 'certificate-authority': lab.caFile, ...cluster },
    })),
    users: entries.map(([name, { user = { token: lab.admin.token } }]) => ({ name, user })),
    contexts: entries.map(([name, { namespace }]) => ({ name, context: { cluster: name, user: name, namespace } })),
  };
}

export const saveKubeconfig = (contexts: Record<string, ContextSketch>, beside = {}): string =>
  join(folderWith({ ...beside, config: kubeconfigOf(contexts) }), 'config');
