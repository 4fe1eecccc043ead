// npm's `prepare`, behind `npm install --global` of a clone or a git URL: packs everything, and installs the tarballs
// together under installed/, where the root package's programs point. pnpm runs it too, and needs none of that.
import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';

// From a git URL npm prepares twice: as it fetches the development dependencies, and again to pack.
if (process.env.npm_config_user_agent?.startsWith('npm/') && !process.env._PACOTE_NO_PREPARE_) {
  // The outer install's own settings would turn the inner ones global.
  const isOuter = (name) =>
    /^npm_config_(?:global|location|prefix|global_prefix|local_prefix|install_links)$/i.test(name);
  const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOuter(name))), CI: 'true' };
  execSync('node scripts/run.js pack', { env, stdio: 'inherit' });
  rmSync('installed', { recursive: true, force: true });
  mkdirSync('installed');
  writeFileSync('installed/package.json', '{ "private": true }\n');
  const tarballs = readdirSync('packed').filter((name) => !name.startsWith('bowline-agent-'));
  const sources = tarballs.map((name) => `../packed/${name}`).join(' ');
  execSync(`npm install --no-save --no-audit --no-fund --prefer-offline ${sources}`, {
    cwd: 'installed',
    env,
    stdio: 'inherit',
  });
}
