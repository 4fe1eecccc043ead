import { resolve } from 'node:path';
import { createAgent, diagnose, isHealthy, openRunbooks, repair, whyNoFixes } from '@bowline/agent';
import type { Agent, DiagnosisReport, DiagnosisScope } from '@bowline/agent';
import { ConfigError, EXIT_STATUS, expandHome, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import { remark, warn } from '../terminal/output.ts';
import { spinner } from '../terminal/spinner.ts';
import { showRepairEvent, showRepairResult } from '../triage/show-repair.ts';
import { showCaveats, showFinding, showVerdict } from '../triage/show-report.ts';
import { textFlag, type Command, type Invocation } from './command.ts';
import { triageHosts } from './triage-hosts.ts';

/** Only the two servers that triage uses are started. For a dump, the k8s section keeps nothing but its scope. */
async function agentFor(app: App, dump: string | undefined): Promise<Agent> {
  const config = await app.config();
  const { enabled, scope } = config.settings.k8s as { enabled: boolean; scope: object };
  if (dump === undefined && !enabled) {
    throw new ConfigError(
      'Triage needs "k8s": { "enabled": true } in the config ("bowline init" writes one), --from PATH or --hosts GLOB.',
    );
  }
  const sourcesWith = (k8s: unknown) => {
    const all = app.sourcesOf({ ...config, settings: { ...config.settings, k8s } });
    return all.filter(({ name }) => name === 'k8s' || name === 'rag');
  };
  if (dump === undefined) return app.agent({ sources: sourcesWith(config.settings.k8s) });
  const from = resolve(expandHome(dump, process.env));
  return createAgent({
    ...(await app.agentOptions()),
    sources: sourcesWith({ enabled: true, scope, from }),
    resume: undefined,
  });
}

function scopeOf({ args, flags }: Invocation): DiagnosisScope {
  const [kind, name, ...rest] = args.flatMap((word) => word.split('/'));
  if (rest.length > 0) throw new UsageError('Name one object: KIND NAME, or KIND/NAME.');
  if (flags.namespace !== undefined && flags['all-namespaces']) throw new UsageError('Give -n or -A, not both.');
  const namespace = textFlag(flags, 'namespace');
  // An unset variable in a deploy script must not quietly check another namespace.
  if (namespace === '') throw new UsageError('-n needs a namespace.');
  const allNamespaces = flags['all-namespaces'] ? true : undefined;
  return { kind, name, namespace, all_namespaces: allNamespaces, context: textFlag(flags, 'context') };
}

/** Why the report's fixes cannot be offered, if that is so. */
async function whyNotOffered(
  agent: Agent,
  report: DiagnosisReport,
  { app, flags }: Invocation,
): Promise<string | undefined> {
  if (flags.from !== undefined) return 'This is a dump, so nothing can be applied. --json gives each fix’s arguments.';
  const noFixes = await whyNoFixes(agent, report);
  if (noFixes?.cause === 'writes-off') return 'To be offered the fixes, set k8s.allow_writes.';
  if (noFixes?.cause === 'denied') return `No fix is offered. ${noFixes.reason}`;
  return app.person ? undefined : 'Nothing was changed: a fix needs a yes, and there is no terminal.';
}

async function showReport(agent: Agent, report: DiagnosisReport, { signal, print }: Invocation): Promise<void> {
  const findRunbook = await openRunbooks(agent, { signal, onWarning: warn });
  showVerdict(report, print);
  for (const [index, finding] of report.findings.entries()) {
    showFinding(finding, index + 1, await findRunbook(finding), print);
  }
  showCaveats(report, print);
}

/** Diagnoses, shows the findings and offers their fixes. It gives whether all is well in the end. */
async function triage(agent: Agent, scope: DiagnosisScope, invocation: Invocation): Promise<boolean> {
  const { flags, signal, print } = invocation;
  spinner.show('Diagnosing');
  const report = await diagnose(agent, scope, signal);
  spinner.stop();
  if (flags.json) {
    print(JSON.stringify(report));
    return isHealthy(report);
  }
  await showReport(agent, report, invocation);
  if (report.findings.every(({ fixes }) => fixes.length === 0)) return isHealthy(report);

  const obstacle = await whyNotOffered(agent, report, invocation);
  if (obstacle) {
    remark(`\n${obstacle}`);
    return false;
  }
  const result = await repair(agent, { scope, report, signal, onEvent: (event) => showRepairEvent(event, print) });
  spinner.stop();
  if (result.changes.length === 0) return false;
  showRepairResult(result, print);
  return isHealthy(result.report) && result.unfixed.length === 0;
}

export const command: Command = {
  arity: [0, Infinity],
  flags: {
    namespace: { type: 'string', short: 'n' },
    'all-namespaces': { type: 'boolean', short: 'A' },
    context: { type: 'string' },
    from: { type: 'string' },
    hosts: { type: 'string', multiple: true },
    sudo: { type: 'boolean' },
    json: { type: 'boolean' },
  },
  async run(invocation) {
    if (invocation.flags.hosts !== undefined) return triageHosts(invocation);
    if (invocation.flags.sudo) throw new UsageError('--sudo goes only with --hosts.');
    const scope = scopeOf(invocation);
    const dump = textFlag(invocation.flags, 'from');
    if (dump === '') throw new UsageError('--from needs a file or a folder.');
    const agent = await agentFor(invocation.app, dump);
    try {
      const isWell = await triage(agent, scope, invocation);
      return isWell ? 0 : EXIT_STATUS.failed;
    } finally {
      spinner.stop();
      if (dump !== undefined) await agent.close();
    }
  },
};
