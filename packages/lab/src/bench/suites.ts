import type { Suite } from '../measure/figures.ts';

/** Each file of this folder exports one `suite`, and has a line here. */
export const suites: Record<string, () => Promise<{ suite: Suite }>> = {
  agent: () => import('./agent.ts'),
  console: () => import('./console.ts'),
  diagnose: () => import('./diagnose.ts'),
  dump: () => import('./dump.ts'),
  guard: () => import('./guard.ts'),
  history: () => import('./history.ts'),
  k8s: () => import('./k8s.ts'),
  'k8s-load': () => import('./k8s-load.ts'),
  'k8s-peers': () => import('./k8s-peers.ts'),
  logs: () => import('./logs.ts'),
  masking: () => import('./masking.ts'),
  monitoring: () => import('./monitoring.ts'),
  rag: () => import('./rag.ts'),
  ssh: () => import('./ssh.ts'),
  'ssh-copy': () => import('./ssh-copy.ts'),
  'ssh-hosts': () => import('./ssh-hosts.ts'),
  'ssh-peers': () => import('./ssh-peers.ts'),
  team: () => import('./team.ts'),
};
