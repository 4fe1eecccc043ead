import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { demoPath } from '../paths.ts';
import { startStandIn } from '../services/stand-in.ts';
import type { SERVERS } from './install.ts';

function withNote(folder: string): string {
  mkdirSync(join(folder, 'notes'));
  writeFileSync(join(folder, 'notes/disk.md'), '# Full disk\nRotate the logs.\n');
  return join(folder, 'notes');
}

export type SampleCall = [flags: string[], tool: string, args: object, partOfAnswer: string];

/** For each server, a call that needs nothing but an empty folder. */
export const SAMPLE_CALLS: Record<(typeof SERVERS)[number], (folder: string) => SampleCall | Promise<SampleCall>> = {
  k8s: () => [['--from', demoPath('fixtures/shop.txt')], 'k8s_diagnose', {}, 'ConfigMap'],
  rag: (folder) => [['--path', withNote(folder)], 'rag_runbooks', { query: 'disk' }, 'Rotate the logs.'],
  workspace: (folder) => [['--root', withNote(folder)], 'grep', { pattern: 'Rotate' }, 'disk.md'],
  ssh(folder) {
    writeFileSync(
      join(folder, 'config.json'),
      JSON.stringify({ ssh: { hosts: [{ name: 'web1', addr: '127.0.0.1', user: 'ops' }] } }),
    );
    return [['--config', join(folder, 'config.json')], 'ssh_hosts', {}, 'ops@127.0.0.1'];
  },
  async monitoring() {
    const alertmanager = await startStandIn();
    onTestFinished(alertmanager.stop);
    alertmanager.answer({ body: [{ labels: { alertname: 'DiskFull' }, status: { state: 'active' } }] });
    return [['--alertmanager', alertmanager.url], 'alerts_list', {}, 'DiskFull'];
  },
  async search() {
    const searx = await startStandIn();
    onTestFinished(searx.stop);
    searx.answer({
      body: { results: [{ title: 'Full disk', url: 'https://example.com/disk', content: 'Rotate the logs.' }] },
    });
    return [['--provider', 'searxng', '--url', searx.url], 'web_search', { query: 'disk' }, 'Rotate the logs.'];
  },
};
