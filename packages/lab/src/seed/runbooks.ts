import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const VOCABULARY = 30_000;
const SECTIONS = ['Symptoms', 'Diagnosis', 'Fix', 'Escalation'];
const WORDS_A_SECTION = 60;
const COMMONEST = `the to a and of pod is in service node check error restart container logs failed memory disk database
  connection timeout deployment CrashLoopBackOff /var/log OOMKilled ERR_CONN_RESET certificate volume`.split(/\s+/);

/** Made-up runbooks of four sections and 1.5 KB. Words follow Zipf's law, so most runbooks hold the commonest ones. */
export function* runbooks(count: number): Generator<{ id: number; title: string; content: string }> {
  let seed = 1;
  const word = (): string => {
    seed = (seed * 48_271) % 0x7fff_ffff;
    const rank = Math.floor(VOCABULARY ** (seed / 0x7fff_ffff)) - 1;
    return COMMONEST[rank] ?? `wo${rank.toString(36)}d`;
  };
  const words = (length: number): string => Array.from({ length }, word).join(' ');
  for (let id = 0; id < count; id++) {
    const sections = SECTIONS.map((heading) => `## ${heading}\n\n${words(WORDS_A_SECTION)}.\n`);
    yield { id, title: words(4), content: sections.join('\n') };
  }
}

export function writeRunbooks(folder: string, count: number): void {
  for (const { id, title, content } of runbooks(count)) {
    const team = join(folder, `team-${Math.floor(id / 100)}`);
    if (id % 100 === 0) mkdirSync(team);
    writeFileSync(join(team, `runbook-${id}.md`), `# ${title}\n\n${content}`);
  }
}
