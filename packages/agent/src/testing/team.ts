import { onTestFinished } from 'vitest';
import { openTeam, Records, type Caller, type RecordEntry, type TeamOptions, type ToolSource } from '../index.ts';
import { newFolder } from './agent.ts';

export const VIEWER: Caller = { name: 'watcher', role: 'viewer' };
export const CALLER: Caller = { name: 'dev', role: 'caller' };
export const LEAD: Caller = { name: 'lead', role: 'approver' };
export const DEPUTY: Caller = { name: 'deputy', role: 'approver' };

export const YES = { approved: true, route: 'api' } as const;
export const NO = { approved: false, route: 'api' } as const;

/** Stands in for a cluster. Its tool `set` previews the present `revision`, and runs only if that still holds. */
export class World {
  revision = 1;
  starts = 0;
  readonly runs: { value: unknown; revision: number }[] = [];
  /** A run waits for this after it has made its change. */
  afterRun: () => Promise<unknown> = async () => {};

  source(): ToolSource {
    const common = { description: '', inputSchema: { type: 'object' } };
    return {
      name: 'world',
      start: async () => {
        this.starts++;
        return [
          { ...common, name: 'get', effect: 'read', run: async (_, { caller }) => ({ text: caller?.key ?? '' }) },
          {
            ...common,
            name: 'set',
            effect: 'always-ask',
            preview: async ({ value, context = 'staging' }) => ({
              text: `Set ${String(value)} at revision ${this.revision}`,
              id: `r${this.revision}`,
              targets: [String(context)],
            }),
            run: async ({ value }, { meta }) => {
              if (meta['bowline/preview-id'] !== `r${this.revision}`) return { text: 'Outdated.', failure: 'failed' };
              this.runs.push({ value, revision: this.revision });
              await this.afterRun();
              return { text: 'Set.', change: `change-${this.runs.length}` };
            },
          },
        ];
      },
    };
  }
}

/** Every entry of every record in a state folder. */
export async function allEntries(state: string): Promise<RecordEntry[]> {
  const records = new Records(state);
  const entries: RecordEntry[] = [];
  for (const id of (await records.list()).reverse()) {
    for await (const entry of records.entries(id)) entries.push(entry);
  }
  return entries;
}

/** A team for one test. Pass the `world` and `stateDirectory` of an earlier one to restart it. */
export async function openTestTeam({ world = new World(), ...options }: TeamOptions & { world?: World } = {}) {
  const { stateDirectory = newFolder() } = options;
  const warnings: string[] = [];
  const team = await openTeam({
    sources: [world.source()],
    loopTools: false,
    questionMinutes: 60,
    secondApprover: ['prod*'],
    onWarning: (message) => warnings.push(message),
    ...options,
    stateDirectory,
  });
  onTestFinished(() => team.close());
  const outcome = (id: string) => team.outcome(id, LEAD, AbortSignal.timeout(30_000));
  return {
    team,
    world,
    stateDirectory,
    warnings,
    outcome,
    /** Gives the ID of the question. */
    ask: async (args: object, caller = CALLER): Promise<string> => {
      const { question, text } = await team.prepare(caller, 'set', args);
      if (!question) throw new Error(`No question waits: ${text}`);
      return question;
    },
    approve: (id: string, person = LEAD) => team.answer(id, person, YES).then(() => outcome(id)),
  };
}
