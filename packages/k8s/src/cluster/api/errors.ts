import { codeOf, messageOf, oneLine, shorten } from '@bowline/kit';
import type { Status, StatusCause } from 'kubernetes-types/meta/v1.d.ts';
import { isFields, parseJsonDocument } from '../../objects/json.ts';

/** The API server answered, and said no. */
export class ApiError extends Error {
  readonly status: number;
  readonly reason: string;
  readonly causes: readonly StatusCause[];

  constructor(message: string, status: number, reason = '', causes: readonly StatusCause[] = []) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.causes = causes;
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.status);

export function apiError(status: number, body: string, server: string, credentialKind: string): ApiError {
  const parsed = parseJsonDocument(body);
  const { message, reason, details }: Status = isFields(parsed) && parsed.kind === 'Status' ? parsed : {};
  // Anything but a Status comes from something in between, and may be a whole page.
  let text = message ?? `${server} answered ${status}: ${shorten(oneLine(body), 300) || '(nothing)'}`;
  if (status === 401) {
    text = `${server} did not accept the ${credentialKind} (401): it has expired or was rejected. It takes a new login.`;
  } else if (status === 403) {
    const anonymous = text.includes('"system:anonymous"') ? ' No credential was sent: the user needs to log in.' : '';
    text = `Forbidden (403): ${text}${anonymous}`;
  } else if (status === 422) {
    // The server names no object when it cannot decode a patch.
    text = text.replace(/^\s*"" is invalid/, 'The request is invalid');
  } else if (message !== undefined && (status === 429 || status === 503)) {
    text = `${server} answered ${status}: ${message}`;
  }
  return new ApiError(text, status, reason, details?.causes);
}

export function networkError(error: unknown, server: string): Error {
  const code = codeOf(error) ?? '';
  const isTls = /CERT|SIGNATURE|TLS|SSL/.test(code);
  const what = isTls ? `The TLS certificate of ${server} could not be verified` : `No answer from ${server}`;
  const advice = isTls
    ? "Check the kubeconfig's certificate-authority and tls-server-name."
    : 'Is the cluster up, and the VPN or proxy?';
  return new Error(`${what}: ${messageOf(error) || code}. ${advice}`, { cause: error });
}

/** A proxy or a sign-in page in between may answer 200 with anything, which must not pass for an empty list. */
export const unexpectedReply = (server: string, expected: string): Error =>
  new Error(`${server} answered with something that is not ${expected}. Is it a Kubernetes API server?`);
