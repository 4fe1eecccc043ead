// The adapter for a person who is at the call's other end: at the terminal, behind MCP elicitation, or in a program.
import { messageOf, type ToolResult } from '@bowline/kit';
import type { AnswerRoute, AskedQuestion, HeldCall } from './question.ts';
import type { NewQuestion, Questions } from './questions.ts';

/** Such a question ends with its call. This limit is only for a call that is left open. */
const LIFE_MS = 24 * 3600_000;

/** Who answers in place, and by which route. */
export interface Answerer {
  /** Undefined if it is not known. */
  name?: string | undefined;
  route: AnswerRoute;
}

export interface InPlace {
  answerer: Answerer;
  /** Puts the question. The signal fires if it ends in another way, as when someone answers it in the console. */
  ask: (
    signal: AbortSignal,
  ) => Promise<{ approved: boolean; reason?: string | undefined; approver?: string | undefined }>;
  /** How long the team lets a question wait, if there is a team. */
  lifeMs: number | undefined;
  /** How the call ends. */
  result: Promise<ToolResult>;
}

/** Opens a question, and puts it to the person. Gives the question once it has stopped waiting. */
export function askInPlace(
  questions: Questions,
  asked: NewQuestion,
  held: HeldCall,
  { answerer, ask, lifeMs = LIFE_MS, result }: InPlace,
): Promise<AskedQuestion> {
  return new Promise((resolve) => {
    const unwanted = new AbortController();
    let isPut = true;
    function finish(ended: AskedQuestion): Promise<ToolResult> {
      if (isPut) unwanted.abort(new Error('The question has ended.'));
      resolve(ended);
      return result;
    }
    const { id } = questions.open(asked, held, finish, lifeMs);

    async function putAndAnswer(): Promise<void> {
      const {
        approved,
        reason,
        approver = answerer.name,
      } = await ask(unwanted.signal).finally(() => {
        isPut = false;
      });
      await questions.answer(id, { approved, approver, route: answerer.route, reason });
    }
    putAndAnswer().catch((error: unknown) => questions.end(id, 'withdrawn', messageOf(error)));
  });
}
