// Ends a silence that was made from this machine. Other people's silences are out of its reach.
import { formatTime, RefusedError, UsageError, type CallContext, type Preview, type ToolResult } from '@bowline/kit';
import type { Silence } from '../alerts/alertmanager.ts';
import { formatMatched, formatMatchers } from './describe.ts';
import { authorOf, type SilenceContext, type Silencer } from './silence.ts';
import type { SilenceRecord } from './store.ts';

/** The record of this change, or else of the caller's latest silence that is in force. It asks no server. */
export function findRecord({ alertmanager, store }: Silencer, change: string | undefined, caller: string | undefined) {
  return change === undefined ? store.latest(alertmanager.address, caller) : store.find(change);
}

async function findSilences(
  silencer: Silencer,
  change: string | undefined,
  { signal, caller }: CallContext & SilenceContext,
): Promise<{ record: SilenceRecord; silences: Silence[]; id: string }> {
  const { alertmanager } = silencer;
  const record = await findRecord(silencer, change, caller);
  if (!record) {
    const maker = caller === undefined ? 'was made from here' : 'you made from here';
    const missing = change === undefined ? `No silence that ${maker} is in force` : `There is no change "${change}"`;
    throw new UsageError(`${missing}. Only a silence that alerts_silence made can be ended, by its change's ID.`);
  }
  if (record.alertmanager !== alertmanager.address)
    throw new RefusedError(
      `Refused: change ${record.id} was made in ${record.alertmanager}, and this is ${alertmanager.address}.`,
    );
  if (record.isUndone) throw new UsageError(`Change ${record.id} has been undone already.`);
  const all = await alertmanager.silences(signal);
  const own = all.filter(({ id, createdBy }) => id === record.silenceId || createdBy === authorOf(record.id));
  const silences = own.filter(({ isExpired }) => !isExpired);
  return { record, silences, id: [record.id, ...silences.map(({ id }) => id).sort()].join() };
}

const notInForce = ({ id }: SilenceRecord): string => `Alertmanager has no silence of change ${id} in force.`;

export async function previewUnsilence(
  silencer: Silencer,
  change: string | undefined,
  context: CallContext & SilenceContext,
): Promise<Preview> {
  const { alertmanager } = silencer;
  const { record, silences, id } = await findSilences(silencer, change, context);
  const lines = [`Alertmanager ${alertmanager.address}`];
  for (const { matchers, endsAt } of silences) {
    lines.push(
      `End the silence ${formatMatchers(matchers)}`,
      `of change ${record.id}, which would last until ${formatTime(Date.parse(endsAt))}`,
      ...formatMatched(await alertmanager.alerts(matchers, context.signal), context.redactor),
      'Alerts that match can notify people again.',
    );
  }
  if (silences.length === 0) lines.push(`${notInForce(record)} The change will only be marked as undone.`);
  const action = silences.length > 0 ? 'End this silence now' : 'Mark this silence as undone';
  return { action, text: lines.join('\n'), id, startsWithTarget: true, targets: [] };
}

export async function unsilence(
  silencer: Silencer,
  change: string | undefined,
  context: CallContext & SilenceContext,
): Promise<ToolResult> {
  const { record, silences, id } = await findSilences(silencer, change, context);
  if (context.previewId !== undefined && context.previewId !== id)
    throw new RefusedError('Refused: the silence has changed since the question. Nothing was ended. Ask again.');
  for (const silence of silences) await silencer.alertmanager.expireSilence(silence.id, context.signal);
  await silencer.store.save({ ...record, isUndone: true });
  const ended = silences.map(({ matchers }) => `Ended the silence ${formatMatchers(matchers)}.`);
  return { text: `${ended.join('\n') || notInForce(record)} Change ${record.id} is undone.`, undoes: record.id };
}
