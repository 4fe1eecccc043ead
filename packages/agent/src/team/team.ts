import { setMaxListeners } from 'node:events';
import { RefusedError, stateDirectory, UNKNOWN_PERSON, untilAborted, UsageError } from '@bowline/kit';
import type { Caller, Impersonation, ToolResult } from '@bowline/kit';
import { Agent } from '../agent.ts';
import { configuredSecrets } from '../wiring.ts';
import type { Waiting } from '../call/judge.ts';
import type { Secrets } from '../call/secrets.ts';
import type { CallOptions, CallResult } from '../call/types.ts';
import { newConversation } from '../conversation.ts';
import type { AgentOptions } from '../options.ts';
import { checkPermissions } from '../policy/policy.ts';
import { isOver, type AnswerRoute, type AskedQuestion, type HeldCall } from '../questions/question.ts';
import { NotWaitingError, Questions } from '../questions/questions.ts';
import { isAskedBy, maySee, mayWithdraw, whyMayNotAnswer } from '../questions/rights.ts';
import { QuestionStore } from '../questions/store.ts';
import { CallerSources } from './caller-sources.ts';
import { Conversations, type Seat } from './conversations.ts';
import { outcomeAdvice, outcomeTool } from './outcome-tool.ts';
import { withoutWhatTakesAYes } from './withhold.ts';

/** How long `close` lets approved calls run on. */
const CLOSE_WAIT_MS = 20_000;

export interface TeamOptions extends Omit<AgentOptions, 'approve' | 'answerer' | 'caller' | 'elicit' | 'resume'> {
  /** Lets a question wait for an approver, for this long. Without it, one that nobody can answer in place is refused. */
  questionMinutes?: number | undefined;
  /** The page on which a question is answered, if there is one. */
  linkTo?: ((question: AskedQuestion) => string) | undefined;
  /** The Kubernetes identity that a caller's calls run as. */
  impersonate?: ((caller: Caller) => Impersonation | undefined) | undefined;
  /** Whether the caller of a question from before a restart may still ask for changes. */
  mayStillAsk?: ((caller: Caller) => boolean) | undefined;
}

/** What can differ between the conversations of one team. */
export type SeatOptions = Pick<
  AgentOptions,
  'origin' | 'permissions' | 'instructions' | 'loopTools' | 'onToolsChanged'
>;

/** Several callers who share one set of servers, one policy, and the questions that wait for an approver. */
export class Team {
  /** Whether each caller's cluster calls run as that caller, so that what one has seen may be forbidden to another. */
  readonly isImpersonating: boolean;
  readonly #options: TeamOptions;
  readonly #stateFolder: string;
  readonly #sources: CallerSources;
  readonly #questions: Questions;
  readonly #waiting: Waiting | undefined;
  readonly #secrets: Secrets;
  readonly #closing = new AbortController();
  readonly #stopping = new AbortController();
  readonly #conversations: Conversations;
  readonly #warned = new Set<string>();

  /** Use `openTeam`. */
  constructor(options: TeamOptions) {
    const { sources = [], questionMinutes, linkTo } = options;
    // Each seat has a policy of its own. A wrong mode or rule must show now, and not when a client arrives.
    checkPermissions(options.permissions ?? {});
    this.#options = options;
    this.isImpersonating = options.impersonate !== undefined;
    this.#stateFolder = options.stateDirectory ?? stateDirectory(process.env);
    this.#sources = new CallerSources(sources);
    this.#secrets = configuredSecrets(options);
    setMaxListeners(0, this.#closing.signal, this.#stopping.signal);

    const store = questionMinutes === undefined ? undefined : new QuestionStore(this.#stateFolder);
    this.#questions = new Questions({ store, warn: (message) => this.#warn(message) });
    this.#conversations = new Conversations(this.#questions);
    if (questionMinutes === undefined) return;
    const advice = (question: AskedQuestion): string =>
      [linkTo && `It is answered at ${linkTo(question)} .`, outcomeAdvice(question)].filter(Boolean).join(' ');
    this.#waiting = { lifeMs: questionMinutes * 60_000, advice, closing: this.#closing.signal };
  }

  /** Takes up the questions that an earlier process left. */
  start(): Promise<void> {
    return this.#questions.load((ended, held) => this.#finishStored(ended, held));
  }

  /** Opens a conversation for a caller, with a record of its own. */
  seat(caller: Caller, options: SeatOptions = {}): Seat {
    const { sources, release } = this.#sources.take(caller, this.#options.impersonate?.(caller));
    if (this.#waiting && caller.role !== 'viewer' && !options.permissions?.readsOnly) {
      sources.push(outcomeTool((id, signal) => this.#ownOutcome(id, caller, signal), this.#stopping.signal));
    }
    const permissions = { ...this.#options.permissions, ...options.permissions };
    const onWarning = (message: string): void => this.#warn(message);
    const settings = { ...this.#options, ...options, permissions, caller, sources, onWarning };
    const shared = { secrets: this.#secrets, questions: this.#questions, waiting: this.#waiting };
    const agent = new Agent(settings, this.#stateFolder, newConversation(), shared);
    return this.#conversations.add(agent, release);
  }

  /** Does some work in the caller's usual conversation, which suits requests that come with no session. */
  as<Result>(caller: Caller, work: (agent: Agent) => Promise<Result>): Promise<Result> {
    return this.#conversations.inUsual(caller, () => this.seat(caller), work);
  }

  /** The first half of a call. If it needs a yes, the result's `question` is the ID to pass to `answer`. */
  prepare(caller: Caller, tool: string, args: unknown, options?: CallOptions): Promise<CallResult> {
    return this.as(caller, (agent) => agent.call(tool, args, options));
  }

  /**
   * Answers a question. A yes starts the call's second half, and `outcome` waits for that. It throws a `RefusedError`
   * if this person may not answer, and a `NotWaitingError` if the answer came too late.
   */
  async answer(
    id: string,
    person: Caller,
    { approved, reason, route }: { approved: boolean; reason?: string | undefined; route: AnswerRoute },
  ): Promise<void> {
    const question = this.#find(id, person);
    const obstacle = whyMayNotAnswer(question, person, approved);
    if (obstacle) throw new RefusedError(obstacle);
    const masked = reason ? this.#secrets.redact(reason) : undefined;
    await this.#questions.answer(id, { approved, approver: person.name, route, reason: masked });
  }

  /** Takes a question back. Its caller may, and so may an approver. */
  async withdraw(
    id: string,
    person: Caller,
    why = `It was withdrawn by ${person.name ?? 'its caller'}.`,
  ): Promise<void> {
    if (!mayWithdraw(this.#find(id, person), person))
      throw new RefusedError('Only its caller or an approver can withdraw a question.');
    const wasWaiting = await this.#questions.end(id, 'withdrawn', why, person.name ?? UNKNOWN_PERSON);
    if (!wasWaiting) throw new NotWaitingError(`The question ${id} no longer waits.`);
  }

  /** The questions that this person may see, oldest first, with those that have lately ended. */
  questions(person: Caller): AskedQuestion[] {
    return this.#questions.list().flatMap(({ id }) => this.question(id, person) ?? []);
  }

  /** One question, if this person may see it. An approver gets the caller's own words unmasked. */
  question(id: string, person: Caller): AskedQuestion | undefined {
    const question = this.#questions.get(id);
    if (!question || !maySee(question, person, this.isImpersonating)) return undefined;
    return this.#asSeenBy(question, person);
  }

  /** Gives the question once it is over, or as it stands when the signal fires. */
  outcome(id: string, person: Caller, signal: AbortSignal): Promise<AskedQuestion> {
    return new Promise((resolve) => {
      const first = this.#find(id, person);
      if (isOver(first) || signal.aborted) return resolve(first);
      const settle = (question: AskedQuestion): void => {
        unsubscribe();
        signal.removeEventListener('abort', giveUp);
        resolve(question);
      };
      const giveUp = (): void => settle(this.question(id, person) ?? first);
      const unsubscribe = this.#questions.subscribe((question) => {
        if (question.id === id && isOver(question)) settle(this.#asSeenBy(question, person));
      });
      signal.addEventListener('abort', giveUp);
    });
  }

  /** Tells the listener of each new question and each change of state, whoever asked. Gives the function that stops this. */
  subscribe(listener: (question: AskedQuestion) => void): () => void {
    return this.#questions.subscribe(listener);
  }

  /** For a server that begins to stop: each `bowline_outcome` returns at once, and so does not hold the stop up. */
  stopAwaitingOutcomes(): void {
    this.#stopping.abort();
  }

  /** Lets approved calls end, and stops every program. The questions that wait stay on disk. */
  async close(): Promise<void> {
    const ended = this.#questions.close();
    await untilAborted(ended, AbortSignal.timeout(CLOSE_WAIT_MS)).catch(() => {});
    this.#closing.abort(new Error('Bowline is stopping.'));
    await this.#sources.close();
    await untilAborted(ended, AbortSignal.timeout(1000)).catch(() => {});
    await this.#conversations.closeAll();
  }

  #asSeenBy(question: AskedQuestion, person: Caller): AskedQuestion {
    if (person.role !== 'approver') return withoutWhatTakesAYes(question, person);
    return { ...question, preview: this.#questions.shownToApprover(question.id) ?? question.preview };
  }

  #find(id: string, person: Caller): AskedQuestion {
    const question = this.question(id, person);
    if (!question) throw new UsageError(`There is no question "${id}".`);
    return question;
  }

  async #ownOutcome(id: string, caller: Caller, signal: AbortSignal): Promise<AskedQuestion> {
    if (!isAskedBy(this.#find(id, caller), caller)) throw new UsageError(`The question "${id}" is not yours.`);
    const question = await this.outcome(id, caller, signal);
    return question.replaced_by ? this.#ownOutcome(question.replaced_by, caller, signal) : question;
  }

  /** The conversation that asked belongs to another process, so the second half goes into a record of this one. */
  async #finishStored(ended: AskedQuestion, held: HeldCall | undefined): Promise<ToolResult> {
    const callerMayAsk = this.#options.mayStillAsk?.(ended.caller) ?? true;
    const { agent, leave } = this.seat(ended.caller);
    return agent.finish(ended, held, { signal: this.#closing.signal, callerMayAsk }).finally(leave);
  }

  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#options.onWarning?.(message);
  }
}

/** Makes a team, and takes up the questions that were waiting when it last ran. It starts no source yet. */
export async function openTeam(options: TeamOptions = {}): Promise<Team> {
  const team = new Team(options);
  await team.start();
  return team;
}
