import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const PACKED = join(import.meta.dirname, '../../packed');
const GLOBAL_SETTING =
  /^npm_config_(?:global|location|prefix|global_prefix|local_prefix|install_links|allow_scripts)$/i;

/** The environment without the settings of a global install, which would turn the installs within it global too. */
export function localEnvironment() {
  const kept = Object.entries(process.env).filter(([name]) => !GLOBAL_SETTING.test(name));
  return Object.fromEntries(kept);
}

/** Installs the programs' tarballs together under `installed/` in this folder, where the root package's `bin` points. */
export async function layOutPrograms(folder) {
  const cwd = join(folder, 'installed');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
  const names = readdirSync(PACKED).filter((name) => !name.startsWith('bowline-agent-'));
  const tarballs = names.map((name) => join(PACKED, name));
  const args = ['install', '--no-save', '--no-audit', '--no-fund', '--prefer-offline', ...tarballs];
  await promisify(execFile)('npm', args, { cwd, env: localEnvironment() });
}
