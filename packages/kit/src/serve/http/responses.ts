import type { ServerResponse } from 'node:http';
import { failureKind, type FailureKind, messageOf } from '../../errors.ts';

/** JSON-RPC's code for an error that has no more exact one. */
const SERVER_ERROR = -32_000;
const STATUS: Record<FailureKind, number> = { usage: 400, refused: 403, config: 500, failed: 502 };

/** A failure that is answered with this HTTP status. */
export class HttpError extends Error {
  readonly status: number;
  /** The JSON-RPC error code, if there is one for this failure. */
  readonly code: number | undefined;

  constructor(status: number, message: string, code?: number) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Answers with a JSON body. */
export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Answers with a JSON-RPC error, and the HTTP status that fits it. A response that has begun is only ended. */
export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.end();
    return;
  }
  const httpError = error instanceof HttpError ? error : undefined;
  const status = httpError?.status ?? STATUS[failureKind(error)];
  if (status === 401 && !response.hasHeader('www-authenticate')) response.setHeader('www-authenticate', 'Bearer');
  // The rest of the body is not going to be read.
  if (status === 413) response.setHeader('connection', 'close');
  const code = httpError?.code ?? SERVER_ERROR;
  sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code, message: messageOf(error) } });
}
