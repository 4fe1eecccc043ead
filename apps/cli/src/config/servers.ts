import { createRequire } from 'node:module';
import { join } from 'node:path';
import { k8sSection } from '@bowline/k8s/config';
import type { ConfigSection } from '@bowline/kit';
import { monitoringSection } from '@bowline/monitoring/config';
import { ragSection } from '@bowline/rag/config';
import { searchSection } from '@bowline/search/config';
import { sshSection } from '@bowline/ssh/config';
import { workspaceSection } from '@bowline/workspace/config';

/** The bundled servers. A section with the key NAME is served by the package `@bowline/NAME`. */
export const SERVERS: readonly ConfigSection[] = [
  k8sSection,
  monitoringSection,
  sshSection,
  ragSection,
  searchSection,
  workspaceSection,
];

/** This package's folder. The code runs from its bundle, which is one folder down. */
export const APP_FOLDER = join(import.meta.dirname, '..');

/** The script of `bowline-NAME`, wherever the package manager has put it. */
export function programOf(name: string): string {
  const entry = createRequire(import.meta.url).resolve(`@bowline/${name}/config`);
  return join(entry, '../../bin', `bowline-${name}.js`);
}
