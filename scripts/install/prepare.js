// npm's `prepare`, behind an install from a git URL. pnpm runs it too, and needs none of it.
import { execSync } from 'node:child_process';
import { layOutPrograms, localEnvironment } from './lay-out.js';

// From a git URL npm prepares twice: as it fetches the development dependencies, and again to pack.
if (process.env.npm_config_user_agent?.startsWith('npm/') && !process.env._PACOTE_NO_PREPARE_) {
  execSync('node scripts/run.js pack', { env: { ...localEnvironment(), CI: 'true' }, stdio: 'inherit' });
  await layOutPrograms(process.cwd());
}
