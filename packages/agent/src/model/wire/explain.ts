// Turns an error of the `ai` package into one that says what happened, and whether trying again can help.
import { isJsonDocument, isJsonObject, messageOf, oneLine, shorten } from '@bowline/kit';
import { retryAfterMs } from '@bowline/kit/http';
import { APICallError } from 'ai';
import { overflowIn } from '../context/overflow.ts';
import { BrokenReplyError, BusyError, OverflowError } from '../errors.ts';
import type { ResolvedModel } from '../settings.ts';

/** Gemini gives the delay in the body: as `RetryInfo`, and in words. Groq, OpenAI and Azure give it in words. */
const DELAY_IN_BODY = /retryDelay\\?": ?\\?"(?<seconds>[\d.]+)s/;
const DELAY_IN_WORDS =
  /(?:retry|try again) (?:in|after) (?:(?<hours>\d+)h)?(?:(?<minutes>\d+)m)?(?<seconds>[\d.]+) ?s/i;

function wordsOf(error: unknown): string {
  const words = isJsonObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
  if (!APICallError.isInstance(error) || error.data !== undefined) return words;
  // The body is not in the provider's usual form, so the message has only the name of the status.
  const body = error.responseBody ?? '';
  return isJsonDocument(body) ? shorten(oneLine(body), 600) : words;
}

/** All that the provider said. A gateway often has the real cause only deep in its body. */
export function saidIn(error: unknown): string {
  const body = APICallError.isInstance(error) ? error.responseBody : undefined;
  return `${wordsOf(error)}\n${body?.slice(0, 10_000) ?? ''}`;
}

/** Whether the provider refused the request for what it holds. */
export function isBadRequest(error: unknown): boolean {
  // llama.cpp answers with a 500 when its template refuses a conversation.
  return APICallError.isInstance(error) && [400, 422, 500].includes(error.statusCode ?? 0);
}

function askedWaitMs(error: APICallError): number | undefined {
  const headers = error.responseHeaders ?? {};
  const inHeaders = Number(headers['retry-after-ms']) || retryAfterMs(headers['retry-after']);
  if (inHeaders !== undefined) return inHeaders;
  const said = saidIn(error);
  const delays = [DELAY_IN_BODY, DELAY_IN_WORDS].flatMap((pattern) => {
    const { hours = 0, minutes = 0, seconds } = pattern.exec(said)?.groups ?? {};
    return seconds === undefined ? [] : [(Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000];
  });
  // `RetryInfo` is rounded down to whole seconds.
  return delays.length > 0 ? Math.ceil(Math.max(...delays)) : undefined;
}

function adviceOn(status: number | undefined, message: string, model: ResolvedModel): string {
  if (status === 401 || status === 403) {
    if (model.provider === 'bedrock') return ' Check the AWS credentials, and that they may invoke this model.';
    return ' Check the API key.';
  }
  if (status === 404) {
    const check = ` Check model.name and ${model.urlSource ?? 'model.base_url'}.`;
    if (model.provider === 'azure') return `${check} The name is that of your deployment.`;
    if (model.provider !== 'openai' || !model.urlSource) return check;
    return `${check} The URL mostly ends in /v1. For a server without the Responses API, use the provider openai-compatible.`;
  }
  if (/'tools': array too long/.test(message)) return ' Set "deferred": true on a source with many tools.';
  return '';
}

/** The error for the user and the turn. */
export function explain(error: unknown, model: ResolvedModel): Error {
  const message = wordsOf(error);
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const who = `The model (${model.provider} at ${new URL(model.url).origin})`;
  const failure = `${who} ${status && status >= 300 ? `failed with ${status}` : 'failed'}: ${message}`;

  const overflow = overflowIn(saidIn(error), status);
  if (overflow) return new OverflowError(failure, overflow);
  if (!APICallError.isInstance(error) || (status !== undefined && status < 300))
    return new BrokenReplyError(`The model’s reply broke off: ${message}`);
  if (error.isRetryable) return new BusyError(failure, askedWaitMs(error));
  return new Error(failure + adviceOn(status, message, model));
}
