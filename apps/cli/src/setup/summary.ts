// What `bowline init` says once it has written the config.
import { detectModel, modelLabel } from '@bowline/agent';
import { columns, indent, listSome, oneLine, type Environment } from '@bowline/kit';
import type { Choices } from './config-text.ts';

type Row = [name: string, text: string];

const formatRows = (rows: Row[]): string => indent(columns(rows.map((row) => row.map(oneLine))).join('\n'));

function switchedOn({ model, k8s, monitoring, ssh, workspace }: Choices): Row[] {
  const rows: Row[] = [];
  if (model) rows.push(['model', model.base_url ? `${modelLabel(model)} at ${model.base_url}` : modelLabel(model)]);
  if (k8s) {
    const writes = k8s.allow_writes ? `writes in ${listSome(k8s.allow_writes)}` : 'no writes';
    rows.push(['k8s', `reads in ${listSome(k8s.scope.contexts)}; ${writes}`]);
  }
  if (monitoring) {
    const parts = [
      monitoring.prometheus && 'Prometheus',
      monitoring.alertmanager && 'Alertmanager',
      monitoring.allow_writes && 'silences',
    ];
    rows.push(['monitoring', parts.filter(Boolean).join(', ')]);
  }
  if (ssh)
    rows.push([
      'ssh',
      `${listSome(ssh.from_ssh_config)}; reads ${ssh.allow_reads ? 'run unasked' : 'are asked about'}`,
    ]);
  if (workspace?.enabled) rows.push(['workspace', 'the folder that you start in']);
  return rows;
}

interface Outcome {
  path: string;
  choices: Choices;
  /** Whether the config names a model, from this run or an earlier one. */
  hasModel: boolean;
  /** The words that start Bowline with this config. */
  program: string;
}

export function summaryOf({ path, choices, hasModel, program }: Outcome, env: Environment): string {
  const rows = switchedOn(choices);
  const paragraphs = [rows.length > 0 ? `Wrote ${path}, and switched on:\n${formatRows(rows)}` : `Wrote ${path}.`];
  const byKey = hasModel ? undefined : detectModel(env);
  if (byKey) paragraphs.push(`The config names no model, so a chat uses ${modelLabel(byKey)} while its key is set.`);

  const next: Row[] = [[`${program} doctor`, 'Check that each of them answers.']];
  if (choices.k8s) next.push([`${program} triage`, 'See what is wrong in the cluster.']);
  if (choices.ssh) next.push([`${program} triage --hosts '*'`, 'See what is wrong on the hosts.']);
  if (hasModel || byKey) next.push([program, 'Start a chat.']);
  else next.push([`${program} init --host claude-code`, 'Use the tools from another MCP host.']);
  return [...paragraphs, `Next:\n${formatRows(next.map(([command, text]) => [command, `# ${text}`]))}`].join('\n\n');
}
