import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Resolved by name, because this code runs both from src/ and bundled in dist/.
const packageFolder = dirname(createRequire(import.meta.url).resolve('@bowline/lab/package.json'));

export const repositoryPath = (...parts: string[]): string => join(packageFolder, '../..', ...parts);
export const scriptPath = (name: string): string => join(packageFolder, 'scripts', name);
export const demoPath = (name: string): string => join(packageFolder, 'demo', name);

/** The committed shim of one of Bowline's programs. Its package must have been built. */
export function programPath(
  name: 'cli' | 'guard' | 'k8s' | 'monitoring' | 'rag' | 'search' | 'ssh' | 'workspace',
): string {
  const shim = name === 'cli' ? 'apps/cli/bin/bowline.js' : `packages/${name}/bin/bowline-${name}.js`;
  return repositoryPath(shim);
}
