// `npm run install:global`: installs what has been packed as one package, `bowline`, which has no install script.
import { execFileSync, spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { step } from '../progress.js';
import { layOutPrograms } from './lay-out.js';

const manifestIn = (folder) =>
  JSON.parse(readFileSync(join(import.meta.dirname, '../..', folder, 'package.json'), 'utf8'));
const { name, description, license, bin, files, engines } = manifestIn('.');
const { version } = manifestIn('apps/cli');
const prefix = execFileSync('npm', ['prefix', '--global'], { encoding: 'utf8' }).trim();
const programs = join(prefix, 'bin');

function canWriteIn(path) {
  try {
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function sayHowToStart() {
  console.log(`\nBowline ${version} is in ${programs}.`);
  const isOnPath = process.env.PATH.split(delimiter).some((folder) => resolve(folder) === programs);
  if (!isOnPath) console.log('Add that folder to your PATH.');
  console.log('Start with: bowline triage');
}

if (![programs, join(prefix, 'lib/node_modules')].every(canWriteIn)) {
  console.error(`\nnpm installs programs under ${prefix}, where you may not write. To have it use a folder of yours:`);
  console.error('  npm config set prefix ~/.local && npm run install:global');
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), 'bowline-install-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));

writeFileSync(
  join(folder, 'package.json'),
  JSON.stringify({ name, version, description, license, bin, files, engines }),
);
await step('Putting the programs together', () => layOutPrograms(folder));

// Without --install-links, npm would only link to the folder.
const installArgs = ['install', '--global', '--install-links', '--no-audit', '--no-fund', folder];
const { status } = spawnSync('npm', installArgs, { stdio: 'inherit' });
if (status === 0) sayHowToStart();
else {
  console.error('\nBowline was not installed. docs/install.md ends with the usual causes, and what to do about each.');
  process.exitCode = 1;
}
