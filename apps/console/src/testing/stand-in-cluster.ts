// Stands in for the Kubernetes server, for the tests of the console's logic. The CLI's tests use a real cluster.
import type { SourceCall, SourceTool, ToolSource } from '@bowline/agent';
import { RefusedError, type Finding, type JsonObject, type ObjectRef, type ToolResult } from '@bowline/kit';

export const deployment = (name: string, namespace = 'shop'): ObjectRef => ({ kind: 'Deployment', namespace, name });

/** A crash loop of this Deployment, with one fix. */
export function crash(name: string, namespace = 'shop', more: Partial<Finding> = {}): Finding {
  const object = deployment(name, namespace);
  const fixes = [
    { summary: `Mend ${name}`, arguments: { ...object, action: 'patch' }, wait: { ...object, for: 'rollout' } },
  ];
  return {
    id: `${namespace}-${name}`,
    rule: 'crash',
    severity: 'error',
    object,
    cause: `${name} crashes`,
    affected: [],
    evidence: [],
    fixes,
    ...more,
  };
}

export class StandInCluster {
  findings: Finding[] = [];
  /** What is left of the findings after a fix. By default, those whose fix it was not. */
  afterFix = (args: JsonObject): Finding[] =>
    this.findings.filter(({ fixes }) => !fixes.some((fix) => fix.arguments.name === args.name));
  /** Raise it to have each plan show another diff. */
  version = 1;
  contexts = ['lab'];
  /** Like `k8s.scope.namespaces`. */
  isScoped = false;
  /** What `k8s_changes` gives. */
  entries: object[] = [];
  services: string[] = [];
  notChecked: { what: string; why: string }[] = [];
  readonly writes: JsonObject[] = [];
  readonly calls: { tool: string; args: JsonObject; user: string | undefined }[] = [];
  /** Awaited before and after each call. It may hold the call up, or throw. */
  hook: (tool: string, phase: 'before' | 'after') => Promise<void> | void = () => {};
  readonly #findingsBefore = new Map<string, Finding[]>();

  callsOf(tool: string): JsonObject[] {
    return this.calls.filter((call) => call.tool === tool).map(({ args }) => args);
  }

  source(): ToolSource {
    const apply: SourceTool = {
      ...this.#tool('k8s_apply', (args) => this.#apply(args)),
      effect: 'always-ask',
      undo: { arguments: { action: 'undo' }, change: 'change', context: 'context' },
      preview: async (args, call) => {
        await this.#tool('plan', () => ({ text: '' })).run(args, call);
        const text = `+ ${JSON.stringify(args)} on version ${this.version}`;
        return { text, id: `v${this.version}`, targets: ['lab'] };
      },
    };
    const period = { version: 1, context: 'lab', since: '', until: '', omitted: 0, gaps: [], not_read: [] };
    const charts = [{ title: 'CPU', times: [1], series: [{ name: 'one', values: [2] }], omitted: 0 }];
    const tools = [
      apply,
      this.#tool('k8s_diagnose', (args) => this.#diagnose(args)),
      this.#tool('k8s_wait', () => ({ text: 'Ready.' })),
      this.#tool('k8s_get', (args) => this.#get(args)),
      this.#tool('k8s_changes', ({ namespace }) => {
        if (namespace === undefined && this.isScoped) throw new RefusedError('Refused: outside k8s.scope.');
        return { text: '', data: { timeline: { ...period, namespace, entries: this.entries } } } as ToolResult;
      }),
      this.#tool('k8s_metrics', () => ({ text: '', data: { charts } })),
    ];
    return { name: 'k8s', start: async () => tools };
  }

  #tool(name: string, run: (args: JsonObject) => ToolResult): SourceTool {
    const observed = async (args: JsonObject, { caller }: SourceCall): Promise<ToolResult> => {
      this.calls.push({ tool: name, args, user: caller?.impersonate?.user });
      await this.hook(name, 'before');
      const result = run(args);
      await this.hook(name, 'after');
      return result;
    };
    return { name, effect: 'read', description: '', inputSchema: { type: 'object' }, run: observed };
  }

  #diagnose({ namespace, context = 'lab', all_namespaces: isAll }: JsonObject): ToolResult {
    if (!this.contexts.includes(String(context))) return { text: 'There is no such context.', failure: 'usage' };
    if (isAll && this.isScoped) throw new RefusedError('Refused: a read of all namespaces.');
    const isThere = ({ object, affected }: Finding): boolean =>
      [object, ...affected].some((one) => one.namespace === namespace);
    const findings = this.findings.filter((finding) => isAll || isThere(finding));
    const coverage = `Looked at: ${findings.length} logs. Not looked at: traces.`;
    const rest = { omitted: 0, leads: [], coverage, starting: [], not_checked: this.notChecked, conclusive: true };
    return {
      text: '',
      data: { report: { version: 1, where: isAll ? 'everywhere' : `in ${String(namespace)}`, findings, ...rest } },
    };
  }

  #get({ view, name }: JsonObject): ToolResult {
    if (view === 'patterns') return { text: `error ×3 in ${String(name)}` };
    return this.services.includes(String(name)) ? { text: 'There.' } : { text: 'Not found.', failure: 'failed' };
  }

  #apply(args: JsonObject): ToolResult {
    const change = `c${this.writes.push(args)}`;
    const undoes = args.action === 'undo' ? String(args.change) : undefined;
    this.#findingsBefore.set(change, this.findings);
    this.findings = undoes === undefined ? this.afterFix(args) : (this.#findingsBefore.get(undoes) ?? []);
    return { text: 'Written.', change, undoes };
  }
}
