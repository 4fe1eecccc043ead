// Questions over HTTP: the adapter for an approver who is not at the call's other end.
import { NotWaitingError, type AnswerRoute, type Caller, type Team } from '@bowline/agent';
import { messageOf } from '@bowline/kit';
import { HttpError, readJson, requireMethod, sendJson, type Endpoint, type Exchange } from '@bowline/kit/serve';
import { z } from 'zod';

const PATH = /^\/api\/questions(?:\/([^/]+))?$/;
const MAX_BODY_BYTES = 16 * 1024;
/** Under the minute after which proxies commonly give up. */
const OUTCOME_WAIT_MS = 50_000;

const USAGE = 'Send {"approve": true} or {"approve": false}, with a "reason" of up to 2,000 characters if you like.';
const answerBody = z.strictObject({ approve: z.boolean(), reason: z.string().max(2000).optional() });

/** Who sends a request, and by which route their answer counts. It throws a 401 if that is not known. */
export type Identify = (exchange: Exchange) => Promise<{ caller: Caller; route: AnswerRoute }>;

function asConflict(error: unknown): never {
  throw error instanceof NotWaitingError ? new HttpError(409, messageOf(error)) : error;
}

/** Serves `/api/questions`: lists them, and shows, answers and withdraws one. */
export function questionRoutes(team: Team, identify: Identify): Endpoint {
  return async (exchange) => {
    const { url, request, response } = exchange;
    const [path, id] = PATH.exec(url.pathname) ?? [];
    if (path === undefined) return false;
    const { caller, route } = await identify(exchange);
    response.setHeader('cache-control', 'no-store');

    if (id === undefined) {
      requireMethod(exchange, 'GET');
      const wantsAll = url.searchParams.has('all');
      const listed = team.questions(caller).filter(({ state }) => wantsAll || state === 'waiting');
      sendJson(response, 200, listed);
      return true;
    }
    requireMethod(exchange, 'GET', 'POST', 'DELETE');
    if (request.method === 'POST' && caller.role !== 'approver')
      throw new HttpError(403, `Only an approver can answer a question, and you are a ${caller.role}.`);
    const asked = team.question(id, caller);
    if (!asked) throw new HttpError(404, 'There is no such question.');
    if (request.method === 'GET') {
      sendJson(response, 200, asked);
      return true;
    }

    if (request.method === 'DELETE') {
      await team.withdraw(id, caller).catch(asConflict);
    } else {
      const { data: body } = answerBody.safeParse(await readJson(request, MAX_BODY_BYTES));
      if (!body) throw new HttpError(400, USAGE);
      await team.answer(id, caller, { approved: body.approve, reason: body.reason, route }).catch(asConflict);
    }
    const question = await team.outcome(id, caller, AbortSignal.timeout(OUTCOME_WAIT_MS));
    sendJson(response, question.state === 'running' ? 202 : 200, question);
    return true;
  };
}
