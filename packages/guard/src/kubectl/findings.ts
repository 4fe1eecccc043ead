import { matchesAnyGlob } from '@bowline/kit';
import type { Line } from '../shell/command.ts';
import { type Finding, shown } from '../verdict.ts';
import { readCall } from './call.ts';
import { Changes, type Surroundings, targetOf } from './target.ts';
import { DECIDING_FLAGS } from './verbs.ts';

export const INSTEAD =
  'Use `--dry-run=server` to see what it would do, and `k8s_apply` for a change that is previewed and can be undone.';

/** What the kubectl commands of a line amount to, and what cannot be told about them. */
export function judgeKubectl(
  line: Line,
  localContexts: readonly string[],
  surroundings: Surroundings,
): { findings: Finding[]; doubts: string[] } {
  const findings: Finding[] = [];
  const doubts: string[] = [];
  const changes = new Changes(line, surroundings.kubectl);
  const looseFlag = [...DECIDING_FLAGS].find((flag) => line.looseFlags.has(flag));

  for (const [at, command] of line.commands.entries()) {
    if (!surroundings.kubectl.has(command.program)) continue;
    const call = readCall(command.args);
    if (call.action === 'unknown') {
      doubts.push(`the verb of \`${command.program}\` cannot be told`);
      continue;
    }
    if (call.open && looseFlag && call.action !== 'read')
      doubts.push(`a variable may give \`${command.program}\` ${looseFlag}`);
    if (call.open && looseFlag && call.flags.has('--dry-run')) doubts.push('a variable may undo the dry run');
    if (call.action === 'read') continue;

    const target = targetOf(call, command, at, changes, surroundings);
    const local = 'context' in target && matchesAnyGlob(localContexts, target.context);
    const decision = local ? 'allow' : call.action === 'irreversible' ? 'deny' : 'ask';
    findings.push({
      decision,
      rule: 'kubectl',
      explain(nameContext) {
        const what = `\`${shown(`${command.program} ${call.label}`)}\``;
        const where =
          'context' in target
            ? `context ${nameContext(target.context)} is ${local ? 'local' : 'not local'}`
            : `its context counts as production, because ${target.unknown}`;
        if (decision === 'deny') return `${what} cannot be undone, and ${where}. ${INSTEAD}`;
        return `${what} ${call.builtIn ? 'makes a change' : 'may make a change'}, and ${where}.`;
      },
    });
  }
  return { findings, doubts };
}
