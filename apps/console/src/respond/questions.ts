// Opens an attempt's question, and follows it to its end. The questions are the truth, so a restart only reads them again.
import {
  findUndo,
  fixCallsOf,
  NotWaitingError,
  titleOf,
  type Agent,
  type AskedQuestion,
  type CallResult,
} from '@bowline/agent';
import { boundText, CONSOLE_CALLER, messageOf, UNKNOWN_PERSON, type Caller } from '@bowline/kit';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import { isConsole, now, summaryOf } from '../incidents/state.ts';
import type { Services } from './services.ts';

/** The console itself may see every question, in order to follow it. It never answers one. */
export const FOLLOWER: Caller = { ...CONSOLE_CALLER, role: 'approver' };

function describe(attempt: StoredAttempt): string {
  return `${summaryOf(attempt)} (${titleOf(attempt.offer.fix.arguments)})`;
}

async function callFor(agent: Agent, { offer, undoes }: StoredAttempt, signal: AbortSignal): Promise<CallResult> {
  if (undoes !== undefined) {
    const { tool, args } = await findUndo(agent, { change: undoes, context: offer.fix.arguments.context }, signal);
    return agent.call(tool, args, { signal });
  }
  const calls = await fixCallsOf(agent);
  if (!calls) throw new Error('A fix is a cluster write, so it needs k8s.allow_writes.');
  const { tool, args } = calls.apply(offer.fix);
  return agent.call(tool, args, { signal });
}

/** The question that an earlier process opened for this attempt just before it died, if it did. */
function unclaimedQuestion(
  { team }: Services,
  { attempts }: StoredIncident,
  attempt: StoredAttempt,
): string | undefined {
  if (attempt.conversation === undefined) return undefined;
  const ofConversation = team.questions(FOLLOWER).filter(({ conversation }) => conversation === attempt.conversation);
  // An incident asks one question at a time, so each earlier one belongs to another attempt.
  const claimed = new Set(attempts.map(({ first_question: id }) => id));
  return ofConversation.find(({ id, replaces }) => replaces === undefined && !claimed.has(id))?.id;
}

/** Gives the question that waits, or the text that says why there is none. */
async function openQuestion(
  services: Services,
  incident: StoredIncident,
  attempt: StoredAttempt,
): Promise<Pick<CallResult, 'question' | 'text'>> {
  const { incidents, conversations, signal } = services;
  if (!services.mayStillAsk(attempt.caller))
    return { text: `${attempt.caller.name ?? UNKNOWN_PERSON} may no longer ask for changes.` };
  const agent = conversations.agentOf(incident, attempt.caller);
  attempt.conversation = agent.id;
  incidents.changed(incident);
  await incidents.flush(incident);
  const result: CallResult = await callFor(agent, attempt, signal).catch((error: unknown) => ({
    text: messageOf(error),
  }));
  if (result.question === undefined) signal.throwIfAborted();
  return result;
}

/** Plans the attempt's call as its caller, which leaves a question waiting. */
export async function ask(services: Services, incident: StoredIncident, attempt: StoredAttempt): Promise<void> {
  const { incidents } = services;
  const found = unclaimedQuestion(services, incident, attempt);
  if (found === undefined && attempt.unwanted !== undefined) {
    attempt.state = 'withdrawn';
    attempt.detail = attempt.unwanted;
    return incidents.changed(incident);
  }
  const { question, text } =
    found === undefined ? await openQuestion(services, incident, attempt) : { question: found, text: '' };
  if (question === undefined) {
    attempt.state = 'failed';
    attempt.detail = boundText(text);
    return incidents.note(incident, 'question', `Could not be planned: ${describe(attempt)}`);
  }
  attempt.state = 'waiting';
  attempt.question = question;
  attempt.first_question = question;
  const who = isConsole(attempt.caller) ? 'Bowline' : (attempt.caller.name ?? UNKNOWN_PERSON);
  incidents.note(incident, 'question', `${who} asked for a yes: ${describe(attempt)}`);
  followQuestion(services, incident, attempt);
}

/** Takes back a question that is no longer wanted, unless another incident waits for the very same one. */
export async function withdraw(
  { team, incidents }: Services,
  incident: StoredIncident,
  attempt: StoredAttempt,
): Promise<void> {
  const { question = '', unwanted } = attempt;
  const wantsIt = (other: StoredAttempt): boolean =>
    other.question === question && other.state === 'waiting' && other.unwanted === undefined;
  if (incidents.open().some(({ attempts }) => attempts.some(wantsIt))) {
    attempt.state = 'withdrawn';
    attempt.detail = 'Another incident still waits for its question.';
    return incidents.changed(incident);
  }
  // If an answer came first, that counts.
  await team.withdraw(question, FOLLOWER, unwanted).catch((error: unknown) => {
    if (!(error instanceof NotWaitingError)) throw error;
  });
}

/** Notes that a change was taken back, whoever asked for that and wherever. */
export function noteUndo(
  { incidents }: Services,
  incident: StoredIncident,
  { result, answer, ended_at: at }: AskedQuestion,
): void {
  const undone = incident.attempts.find(({ change }) => change !== undefined && change === result?.undoes);
  if (!undone || undone.is_undone) return;
  undone.is_undone = true;
  incident.revision++;
  const approver = answer?.approver ?? UNKNOWN_PERSON;
  incidents.note(incident, 'change', `The change ${undone.change} was undone, with the yes of ${approver}.`, at);
}

function takeResult(
  services: Services,
  incident: StoredIncident,
  attempt: StoredAttempt,
  question: AskedQuestion,
): void {
  const { incidents } = services;
  const { text = '', failure, change } = question.result ?? {};
  incident.revision++;
  attempt.change = change;
  attempt.changed_at = now();
  attempt.detail = failure || change === undefined ? text : undefined;
  if (change === undefined || (failure && attempt.undoes !== undefined)) {
    attempt.state = 'failed';
    return incidents.note(
      incident,
      'change',
      `${failure ? 'Failed' : 'Changed nothing'}: ${describe(attempt)}`,
      question.ended_at,
    );
  }
  attempt.state = attempt.undoes === undefined ? 'checking' : 'done';
  const applied = failure ? 'Applied in part' : 'Applied';
  incidents.note(incident, 'change', `${applied}, as the change ${change}: ${describe(attempt)}`, question.ended_at);
  noteUndo(services, incident, question);
}

/** Brings an attempt that waits or runs up to date with its question. */
export function followQuestion(services: Services, incident: StoredIncident, attempt: StoredAttempt): void {
  if (attempt.state !== 'waiting' && attempt.state !== 'running') return;
  const { team, incidents } = services;
  // An approver is shown the caller's own words unmasked, and those must not be stored.
  const question = team.question(attempt.question ?? '', { ...attempt.caller, role: 'caller' });
  if (!question) {
    attempt.state = attempt.state === 'running' ? 'interrupted' : 'expired';
    attempt.detail = 'Its question is no longer kept. The record says what became of it.';
    return incidents.note(incident, 'answer', `The question is no longer kept: ${describe(attempt)}`);
  }
  const { state, answer, ended_at: at } = question;
  if (attempt.preview === undefined) {
    attempt.preview = boundText(question.preview);
    incidents.changed(incident);
  }
  if (state === 'waiting') return;

  const approver = answer?.approver ?? UNKNOWN_PERSON;
  const reason = answer?.reason ? ` Their reason: ${answer.reason}` : '';
  if (attempt.state === 'waiting' && answer) {
    attempt.approver = approver;
    attempt.state = answer.approved ? 'running' : 'refused';
    attempt.detail = answer.reason;
    incidents.note(
      incident,
      'answer',
      `${approver} said ${answer.approved ? 'yes' : 'no'}: ${describe(attempt)}.${reason}`,
      at,
    );
  }
  if (state === 'done') return takeResult(services, incident, attempt, question);
  if (state === 'replaced') {
    attempt.state = 'waiting';
    attempt.question = question.replaced_by;
    attempt.preview = undefined;
    attempt.approver = undefined;
    attempt.detail = 'The cluster changed after the question was asked, so the new diff needs a yes of its own.';
    if (incident.closed && attempt.undoes === undefined) attempt.unwanted ??= 'The incident has closed.';
    incidents.note(incident, 'question', `Nothing was applied. ${attempt.detail}`, at);
    return followQuestion(services, incident, attempt);
  }
  if (state === 'interrupted') {
    attempt.state = 'interrupted';
    attempt.detail = 'Bowline stopped while it ran. It may have made its change, and is not run again.';
    incident.revision++;
    return incidents.note(incident, 'change', `${describe(attempt)}: ${attempt.detail}`);
  }
  if (answer) return;
  attempt.state = state === 'withdrawn' ? 'withdrawn' : 'expired';
  attempt.detail = question.why;
  incidents.note(
    incident,
    'answer',
    `The question ${state === 'withdrawn' ? 'was withdrawn' : state}: ${describe(attempt)}. ${question.why ?? ''}`,
    at,
  );
}
